"""Signals in the middle of a write: each change is made whole or not at all, and the next command is right."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from greengate.agent.memory import file as memory_file
from greengate.store import history, notes

# Once all is imported, forks a process for each line of its input. That one runs the command line, or a write
# that has no command, and sends itself a signal at its Nth call into SQLite, a file or a lock, before or after it.
STRIKER = """
import json, os, sys, filelock
from pathlib import Path
from greengate.agent.memory import actions, file
from greengate.store import history
from greengate.surfaces import entry
from greengate.surfaces.cli import notes

CALLS = {"connect", "execute", "executemany", "__exit__", "open", "write", "flush", "fsync", "close", "replace",
         "unlink", "chmod", "flock"}
dispatch = entry._dispatch

def run(at, number, argv):
    calls = []
    def watch(frame, event, called):
        if event in ("c_call", "c_return") and called.__name__ in CALLS:
            if not isinstance(called.__self__, (str, bytes)) and "/greengate/" in frame.f_code.co_filename:
                calls.append(called.__name__)
                if len(calls) == at:
                    os.kill(os.getpid(), number)
    def watched(argv):
        sys.setprofile(watch)
        if argv[0] == "memory":
            file.update(Path.cwd(), argv[1])
        elif argv[0] == "event":
            history.record(Path.cwd() / ".git", "note", change=argv[1])
        else:
            dispatch(argv)
        sys.setprofile(None)
        Path("../calls").write_text(str(len(calls)))
        return 0
    entry._dispatch, sys.argv[1:] = watched, argv
    os.dup2(2, 1)
    entry.main()

for line in sys.stdin:
    if not (child := os.fork()):
        run(*json.loads(line))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""
POINTS = 24


@pytest.fixture
def strike(repo):
    """Runs a command that has as many calls as the last whole one, and says whether a signal ended it."""
    seeded, said = random.Random(8), repo.scratch / "said"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        said.open("w") as log,
        subprocess.Popen([sys.executable, "-c", STRIKER], cwd=repo.root, stderr=log, **pipes) as striker,
    ):

        def run(*argv, spared=False):
            at = 0 if spared else seeded.randint(1, int((repo.scratch / "calls").read_text()))
            number = seeded.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
            print(json.dumps([at, number, argv]), file=striker.stdin, flush=True)
            code = int(striker.stdout.readline())
            assert code in ((0,) if spared else (0, -number if number == signal.SIGKILL else 130)), (
                said.read_text()
            )
            return code != 0

        yield run
    assert "Traceback" not in said.read_text()
    for path in repo.scratch.glob("greengate/state/*.db*"):
        assert ".damaged" not in path.name
    for path in repo.scratch.glob("greengate/state/*.db"):
        with closing(sqlite3.connect(path, timeout=0)) as db:
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_note_is_added_or_removed_whole_or_not_at_all(repo, strike):
    def held():
        return [(note.text, note.evidence) for note in notes.of(repo.root / ".git")]

    untouched, outcomes = repo.state(), set()
    strike("notes", "add", "First", spared=True)
    for point in range(POINTS):
        strike("notes", "add", f"Next {point}", spared=True)
        before = held()
        assert before[-1] == (f"Next {point}", "")
        if point % 2:
            struck, wanted = strike("notes", "rm", "1"), before[1:]
        else:
            struck = strike("notes", "add", f"Fact {point}", "--evidence", "seen")
            wanted = [*before, (f"Fact {point}", "seen")]
        assert held() in ((before, wanted) if struck else (wanted,))
        outcomes.add((struck, held() == wanted))
    assert outcomes >= {(True, True), (True, False)}
    assert repo.state() == untouched


def test_an_event_is_recorded_whole_or_not_at_all(repo, strike):
    def held():
        return [event.facts["change"] for event in history.of(repo.root / ".git")]

    outcomes = set()
    for point in range(POINTS):
        strike("event", f"next {point}", spared=True)
        before = held()
        assert before[-1] == f"next {point}"
        struck = strike("event", "struck")
        assert held() in (before, [*before, "struck"])
        outcomes.add((struck, held() != before))
    assert outcomes >= {(True, True), (True, False)}


def test_memory_md_is_the_old_text_or_the_new_and_nothing_is_left_beside_it(repo, strike):
    repo.write({"MEMORY.md": "Mine.\n\n## Lessons\n\n- First\n"})
    outcomes = set()
    for point in range(POINTS * 2):
        before = repo.read("MEMORY.md")
        strike("memory", f"## Lessons\n- Next {point}", spared=True)
        before += f"- Next {point}\n"
        assert repo.read("MEMORY.md") == before
        struck = strike("memory", f"## Lessons\n- Fact {point}")
        assert repo.read("MEMORY.md") in (before, f"{before}- Fact {point}\n")
        assert sorted(os.listdir(repo.root)) == [".git", "MEMORY.md"]
        outcomes.add((struck, repo.read("MEMORY.md") != before))
    assert outcomes >= {(True, True), (True, False)}
    assert "1 added" in memory_file.update(repo.root, "## Lessons\n- Last")
