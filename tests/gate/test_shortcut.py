"""The stored verdict: when a hook may print it without the engine, and when it may not."""

import itertools
import os
import random
import shutil
import sys

import pytest

from projects import MYPY, PYTEST, RUFF

FILES = {**RUFF, **MYPY, ".gitignore": ".*_cache\n.venv\nmade/\n", "a.py": "A = 1\n", "b.py": "import os\n"}
TOKEN = "gh" + "p_" + "aB3dE6gH9jK2mN5pQ8sT" + "1vW4yZ7bC0eF3hJ6"


def hook(repo, *arguments, stdin="", **env):
    """Its exit code, its report, and whether it did without the engine."""
    done = repo.gate("hook", *(arguments or ["pre-commit"]), stdin=stdin, PYTHONPROFILEIMPORTTIME="1", **env)
    return done.returncode, done.stdout, "greengate.gate.pipeline" not in done.stderr


def push(repo, replaced):
    refs = f"refs/heads/main {repo.git('rev-parse', 'HEAD')} refs/heads/main {replaced}\n"
    return hook(repo, "pre-push", "origin", "url", stdin=refs)


@pytest.fixture
def base(repo, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(repo.scratch / "config"))
    return repo.commit({**FILES, "made/client.py": "B = 1\n"})


def pass_an_edit(repo):
    repo.write({"a.py": "A = 2\n"})
    assert repo.run().code == 0
    repo.git("add", "-A")
    assert hook(repo) == (0, "greengate: pass\n", True)


def test_a_commit_and_its_push_need_no_engine_after_a_run(repo, base):
    pass_an_edit(repo)
    repo.gate("install", "git")
    said = repo.sh("git", "commit", "-qam", "edit").stderr
    assert ("greengate: pass" in said, "greengate.gate.pipeline" in said) == (True, False)
    assert push(repo, base) == (0, "greengate: pass\n", True)


def test_a_note_on_a_pinned_version_is_stored_with_the_verdict(repo, base):
    pinned = "repos:\n- {repo: https://example.com/ruff-pre-commit, rev: v0.4.1, hooks: [{id: ruff}]}\n"
    repo.commit({".pre-commit-config.yaml": pinned})
    repo.write({"a.py": "A = 2\n"})
    assert repo.run().code == 0
    repo.git("add", "-A")
    code, said, is_stored = hook(repo)
    assert (code, "pins 0.4.1" in said, is_stored) == (0, True, True)


def test_a_push_still_has_its_message_and_other_commits_checked(repo, base):
    pass_an_edit(repo)
    repo.commit(message=f"Tried {TOKEN}")
    assert push(repo, base)[::2] == (1, False)
    repo.git("reset", "-q", "--soft", base)
    pass_an_edit(repo)
    repo.commit({"key.txt": TOKEN})
    repo.commit({"key.txt": None})
    assert push(repo, base)[::2] == (1, False)


def test_a_push_still_runs_the_tests(repo):
    repo.gate("allow", "tests")
    base = repo.commit({**RUFF, **PYTEST, "test_a.py": "def test_a():\n    pass\n", "a.py": ""})
    repo.write({"a.py": "A = 1\n"})
    assert repo.run().code == 0
    repo.commit()
    assert push(repo, base)[::2] == (0, False)


def other_ruff(repo):
    shutil.copy("/bin/false", repo.scratch / "bin/ruff")


CHANGES = {
    "another edit": lambda repo: (repo.write({"a.py": "A = b\n"}), repo.git("add", "-A")),
    "an unstaged edit": lambda repo: repo.write({"a.py": "A = 3\n"}),
    "a file's mode": lambda repo: ((repo.root / "a.py").chmod(0o755), repo.git("add", "-A")),
    "another HEAD": lambda repo: repo.git("commit", "-q", "--allow-empty", "--only", "-m", "empty"),
    "an ignored input": lambda repo: repo.write({"made/client.py": "B = 2\n"}),
    "a new ignored input": lambda repo: repo.write({"made/more.py": ""}),
    "a new environment": lambda repo: repo.sh(sys.executable, "-m", "venv", "--without-pip", ".venv"),
    "another program": other_ruff,
    "settings above": lambda repo: (repo.scratch / "ruff.toml").write_text(""),
    "the tool's user settings": lambda repo: repo.at(repo.scratch).write({"config/ruff/ruff.toml": ""}),
    "our user settings": lambda repo: repo.at(repo.scratch).write(
        {"greengate/config.toml": "timeout = 99\n"}
    ),
    "a private setting": lambda repo: repo.gate("config", "set", "review.stub", "error"),
    "a grant": lambda repo: repo.gate("allow", "commands"),
    "a variable": lambda repo: os.environ.update(MYPYPATH="made"),
}


def test_whatever_could_alter_the_verdict_starts_the_engine(repo, base, monkeypatch):
    monkeypatch.setenv("MYPYPATH", "")
    for name, change in CHANGES.items():
        pass_an_edit(repo)
        change(repo)
        assert not hook(repo)[2], name
        (repo.scratch / "bin/ruff").unlink(missing_ok=True)


def test_an_install_starts_the_engine(repo, base):
    CHANGES["a new environment"](repo)
    pass_an_edit(repo)
    site = next(repo.root.glob(".venv/lib/*/site-packages"))
    repo.at(site).write({"new-1.dist-info/RECORD": ""})
    assert not hook(repo)[2]


def test_a_run_of_fewer_checks_is_not_the_commits_verdict(repo, base):
    repo.write({"a.py": "A: str = 2\n"})
    assert repo.run("--skip", "mypy").code == 0
    repo.git("add", "-A")
    assert hook(repo)[::2] == (1, False)


def test_a_hook_says_what_a_run_with_no_cache_says(repo, base):
    lines = ["import sys\n", "from made.client import B\nC: int = B\n", "D = 1  # noqa\n"]
    steps, seen = random.Random(3).sample(list(itertools.product(lines, ["", "B = ''\n"])), 6), set()
    for number, (line, generated) in enumerate(steps):
        repo.write({"a.py": f"{line}A = {number + 3}\n", "made/client.py": "B = 1\n"})
        repo.run()
        repo.write({"made/client.py": generated} if generated else {})
        repo.git("add", "-A")
        code, said, was_stored = hook(repo)
        fresh = repo.run("--staged", "--no-cache")
        assert (code, "warning" in said) == (
            fresh.code,
            any(f["severity"] == "warning" for f in fresh.findings()),
        )
        seen.add((code, was_stored))
    assert seen >= {(0, True), (1, False)}
