import re
import sqlite3
import time
from contextlib import closing

from agent_support import LINTED, Agent
from greengate.model import Grant
from greengate.store import database, history, places, preferences, pruning


def test_history_shows_patterns_and_a_trend_and_holds_no_code_or_path(repo):
    repo.commit({**LINTED, "older.py": "import re\n"})
    repo.run()
    repo.commit({"older.py": None})
    repo.run()
    agent = Agent(repo)
    assert agent.write({"private.py": "import hidden\n"}).stop()
    assert "second look" in agent.write({"private.py": "A = 1  # noqa\n"}).stop()
    assert not agent.stop()
    assert not agent.write({"other.py": "A = 1\n"}).stop()
    repo.shim("ruff", "exit 127")
    repo.run("--no-cache")
    report = repo.gate("history").stdout
    assert "lint failed first in 1 of 2 tasks (ruff)" in report
    assert "2 tasks: 2 pass; 1 repair round" in report
    assert re.search(r"ruff failed in 1 of \d runs; `greengate fix` had an auto-fix in 1", report)
    assert re.search(r"ruff: 2 \(.{10}\) → 1 \(", report)
    assert "suppression in" in report
    assert "ruff in 1 run on 1 day" in report
    assert not re.search(b"private|hidden|old", repr(history.of(repo.root / ".git")).encode())


def test_a_history_that_is_newer_or_damaged_changes_no_verdict(repo):
    repo.commit(LINTED)
    repo.write({"new.py": "import os\n"})
    history.record(repo.root / ".git", "note", change="cleared")
    file = database.path(history.FILE)
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    assert repo.run().code == 1
    assert ("newer greengate" in repo.gate("history").stderr, file.read_bytes()) == (True, before)
    file.write_bytes(b"damaged" * 100)
    assert repo.run().code == 1
    assert repo.gate("history").stdout.startswith("1 run since")


def test_a_history_keeps_its_newest_256_kb(repo):
    for number in range(1, 101):
        history.record(repo.root, "run", number=number, padding="x" * 10_000)
    assert [event.facts["number"] for event in history.of(repo.root)] == list(range(76, 101))


def test_pruning_drops_what_is_gone_or_long_unvisited_but_nothing_that_the_user_wrote(repo, monkeypatch):
    gone, unmounted, present = repo.scratch / "gone", repo.scratch / "unmounted", repo.root
    for each in (gone, unmounted, present):
        preferences.set_grant(each, Grant.TESTS, True)
        history.record(each, "run")
    preferences.set_setting(unmounted, "timeout", 5)

    def kept():
        return [
            (bool(preferences.grants(each)), bool(history.of(each))) for each in (gone, unmounted, present)
        ]

    pruning.prune()
    assert kept() == [(False, False), (True, True), (True, True)]
    later = time.time() + 121 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    pruning.prune()
    assert kept() == [(False, False), (True, False), (True, False)]


def test_storage_shows_sizes_and_forgets_one_repository(repo):
    repo.commit(LINTED)
    repo.run()
    agent, before = Agent(repo), repo.state()
    agent.command("profile note Start Docker")
    history.record(repo.scratch, "run")
    assert re.search(
        r"KiB  \S+state.db\n.*in all$", agent.command("profile storage prune").to_user, re.DOTALL
    )
    assert repo.gate("storage", "forget").stdout.startswith("Forgot")
    assert "no notes" in agent.command("profile notes").to_user
    assert "no history" in agent.command("profile history").to_user
    assert (len(history.of(repo.scratch)), repo.state()) == (1, before)
    assert not repo.run().check("ruff")["cached"]


def test_our_folders_are_ignored_by_a_pattern_that_matches_no_file_of_a_mirror(repo):
    """oxlint applies the ignore files above a mirror to each file in it. An earlier `*` is replaced."""
    repo.commit({"a.txt": ""})
    repo.write({"home/.gitignore": "*\n", "home/checkouts/base/a.js": ""})
    places.made(repo.root / "home", "checkouts")
    assert repo.read("home/.gitignore") == "/*\n"
    assert not repo.git("status", "--porcelain")
