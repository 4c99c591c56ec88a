"""The worst day. After each fault the repository is as it was, no child is left, and the next run is right."""

import ctypes
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from greengate.store import pruning
from projects import GREP

# Sends itself a signal at its Nth file, process or database operation, or counts them.
SELF_STRIKING = """
import os, sys
from greengate.surfaces import entry
from greengate.gate import pipeline
at, number = map(int, sys.argv[1:3])
sys.argv[1:3] = []
count = 0
def hook(event, arguments):
    global count
    if event.startswith(("open", "os.", "subprocess.", "sqlite3.", "shutil.")) and event != "os.kill":
        if "site-packages" not in str(arguments[0]) and ".py" not in str(arguments[0]):
            count += 1
            if count == at:
                os.kill(os.getpid(), number)
dispatch = entry._dispatch
def watched(arguments):
    sys.addaudithook(hook)
    return dispatch(arguments)
entry._dispatch = watched
try:
    entry.main()
finally:
    print(count, file=sys.stderr)
"""


@pytest.fixture
def red(repo):
    """A change with one new failure, staged in part, so that both mirrors are used."""
    repo.commit({**GREP, "check.sh": f"sleep 600 &\n{GREP['check.sh']}"})
    repo.write({"new.txt": "BAD\n"})
    repo.git("add", "-A")
    repo.write({"new.txt": "fine\n"})
    repo.gate("allow", "tests")
    return repo


def assert_right(repo):
    run = repo.run("--staged")
    assert (run.places(), run.places("known")) == ([("new.txt", 1)], [("old.txt", 1)]), run


def survivors(repo):
    """The processes that work under this test's folder, once those that are being killed have gone."""
    for _ in range(200):
        found = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            try:
                found += [link.parent.name] * link.readlink().is_relative_to(repo.scratch)
            except OSError:
                continue
        if not found:
            break
        time.sleep(0.05)
    return found


@pytest.mark.parametrize("seed", range(4))
def test_signals_at_seeded_points(red, seed):
    """Fifty points for each seed, in cold and warm runs and in the state's writes."""
    seeded = random.Random(seed)
    before, times = red.state(), {path: path.stat().st_mtime_ns for path in red.root.glob("*.txt")}
    cache = red.scratch / "greengate/cache"

    def strike(at, number, argv):
        return red.sh(sys.executable, "-c", SELF_STRIKING, at, int(number), *argv, check=False)

    run, write = ["run", "--staged", "--no-cache"], ["config", "set", "jobs", "1"]
    lengths = {tuple(argv): int(strike(0, 0, argv).stderr.split()[-1]) for argv in (run, write)}
    struck = 0
    for point in range(50):
        argv = write if point % 5 == 4 else run
        if point % 5 == 0:
            shutil.rmtree(cache)
        number = seeded.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
        done = strike(seeded.randint(1, lengths[tuple(argv)]), number, argv)
        assert done.returncode in (130, -signal.SIGKILL, int(argv is run)), done.stderr
        assert "Traceback" not in done.stderr
        struck += done.returncode in (130, -signal.SIGKILL)
        assert survivors(red) == []
        assert red.state() == before
        if point % 5 in (0, 3):
            assert_right(red)
    assert struck > 30
    assert times == {path: path.stat().st_mtime_ns for path in times}
    with sqlite3.connect(red.scratch / "greengate/state/state.db") as state:
        assert state.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert state.execute("SELECT name, allowed FROM grants").fetchall() == [("tests", 1)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_during_a_check_ends_its_children(repo, number):
    repo.commit({**GREP, "check.sh": "sleep 600 &\nsleep 600\n"})
    with subprocess.Popen(["greengate", "run"], cwd=repo.root, stderr=subprocess.PIPE, text=True) as gate:
        assert "running" in gate.stderr.readline()
        time.sleep(0.3)
        gate.send_signal(number)
        gate.communicate()
    assert (gate.returncode, survivors(repo)) == (-9 if number == signal.SIGKILL else 130, [])


def test_eight_runs_at_once_in_linked_worktrees(red):
    red.git("worktree", "add", "-q", "--detach", "../linked")
    linked = red.at(red.scratch / "linked")
    linked.write({"other.txt": "\nBAD\n"})
    cases = [(red, ["--staged"], 1), (red, [], 0), (linked, [], 1), (linked, ["--no-cache"], 1)] * 2
    before = red.state()
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    runs = [
        subprocess.Popen(["greengate", "run", "--format=json", *argv], cwd=at.root, **options)
        for at, argv, _ in cases
    ]
    states = [[each["state"] for each in json.loads(run.communicate()[0])["findings"]] for run in runs]
    assert [(each.count("new"), each.count("known")) for each in states] == [(new, 1) for _, _, new in cases]
    assert (red.state(), survivors(red)) == (before, [])


@pytest.mark.parametrize("harm", ["truncate", "empty", "delete"])
@pytest.mark.parametrize(
    "victims",
    [
        "results/*",
        "detection/*",
        "repos/*/objects/*/*",
        "repos/*/checkouts/**/*",
        "repos/*/checkouts/**/.git/**/*",
    ],
)
def test_the_cache_heals_itself(red, victims, harm):
    red.write({"untracked.txt": "a line that only the snapshot holds\n"})
    assert red.run().code == 0
    assert_right(red)
    files = [path for path in red.scratch.glob(f"greengate/cache/{victims}") if path.is_file()]
    assert files
    for path in files:
        path.unlink() if harm == "delete" else os.truncate(
            path, path.stat().st_size // 2 * (harm == "truncate")
        )
    assert red.run("--no-cache").code == 0
    assert_right(red)


def test_damaged_state_is_set_aside_and_never_deleted(red):
    state = red.scratch / "greengate/state/state.db"
    damaged = state.read_bytes()[:150]
    state.write_bytes(damaged)
    assert "was moved to" in red.run("--staged").printed
    assert [path.read_bytes() for path in state.parent.glob("*.damaged-*")] == [damaged]
    assert_right(red)
    state.unlink()
    assert_right(red)


def test_state_of_a_newer_format_is_refused_and_left_alone(red):
    state = red.scratch / "greengate/state/state.db"
    with sqlite3.connect(state) as connection:
        connection.execute("PRAGMA user_version = 999")
    connection.close()
    written = state.read_bytes()
    done = red.gate("allow", "build")
    assert (done.returncode, "newer greengate" in done.stderr, state.read_bytes()) == (2, True, written)


@pytest.mark.parametrize("room", [0, 64, 512, 4096])
def test_a_full_disk_gives_a_message_or_the_right_verdict(red, room):
    """A limit on file sizes stands in for the disk."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    before = red.state()
    argv = ["greengate", "run", "--staged"]
    done = subprocess.run(argv, cwd=red.root, preexec_fn=limit, capture_output=True, text=True, check=False)
    assert done.returncode in (1, 2, 3), done.stderr
    assert ("new.txt:1" in done.stdout) if done.returncode == 1 else ("GREENGATE_HOME" in done.stderr), (
        done.stderr
    )
    assert red.state() == before
    assert_right(red)


def as_a_plain_user():
    """Root may write anywhere. What it starts after this may not."""
    if os.geteuid() == 0:
        drop_from_bounding_set, overrides = 24, (1, 2)
        assert not any(ctypes.CDLL(None).prctl(drop_from_bounding_set, each, 0, 0, 0) for each in overrides)


@pytest.mark.parametrize(
    ("part", "code"),
    [
        *((part, 1) for part in ("cache/results", "cache/detection", "cache/memos", "cache/logs", "state")),
        *((part, 2) for part in (".", "cache", "cache/repos/*/checkouts", "cache/repos/*/objects")),
    ],
)
def test_a_read_only_cache_gives_the_right_verdict_or_a_message(red, part, code):
    assert_right(red)
    red.commit({"more.txt": "fine\n"})
    red.write({"new.txt": "BAD\n"})
    red.git("add", "-A")
    red.write({"new.txt": "still fine\n"})
    before = red.state()
    (folder,) = red.scratch.glob(f"greengate/{part}")
    red.sh("chmod", "-R", "a-w", folder)
    done = subprocess.run(
        ["greengate", "run", "--staged"],
        cwd=red.root,
        preexec_fn=as_a_plain_user,
        capture_output=True,
        text=True,
    )
    assert done.returncode in ((1,) if code == 1 else (2, 3)), done.stderr
    assert ("new.txt:1" in done.stdout) if code == 1 else ("GREENGATE_HOME" in done.stderr), done.stderr
    assert red.state() == before
    red.sh("chmod", "-R", "u+w", folder)
    assert_right(red)


def test_a_file_that_cannot_be_read_is_named_and_is_no_pass(repo):
    repo.commit(GREP)
    repo.write({"new.txt": "BAD\n"})
    (repo.root / "new.txt").chmod(0)
    done = subprocess.run(
        ["greengate", "run"], cwd=repo.root, preexec_fn=as_a_plain_user, capture_output=True, text=True
    )
    assert (done.returncode, "new.txt" in done.stderr, "GREENGATE_HOME" in done.stderr) == (3, True, False)


def test_all_that_is_stored_is_private(red):
    assert_right(red)
    home = red.scratch / "greengate"
    private = [home / "cache", home / "state", *home.glob("cache/logs/*"), *home.glob("state/*.db")]
    assert {path.stat().st_mode & 0o077 for path in private} == {0}


def test_the_cache_is_bounded(red, monkeypatch):
    assert_right(red)
    cache = red.scratch / "greengate/cache"
    for number in range(3):
        (cache / f"logs/{number}").write_bytes(b"x" * 1000)
        os.utime(cache / f"logs/{number}", (time.time() + number + 1,) * 2)
    monkeypatch.setitem(pruning.SECTIONS, "logs", (2000, 100))
    pruning.prune()
    assert sorted(os.listdir(cache / "logs")) == ["1", "2"]
    (record,) = cache.glob("repos/*/root")
    os.utime(record, (0, 0))
    pruning.prune()
    assert os.listdir(cache / "repos") == []
    assert_right(red)
