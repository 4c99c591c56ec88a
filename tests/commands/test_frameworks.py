"""Real commits, pushes and runs through pre-commit and prek, which install us from a commit."""

import pytest
from shipping import BROKEN, FINE, RED, add_remote, attempt, published


@pytest.fixture(params=["pre-commit", "prek"])
def framework(request, repo, tmp_path_factory, monkeypatch):
    shared = tmp_path_factory.getbasetemp()
    monkeypatch.setenv("PRE_COMMIT_HOME", str(shared / "pre-commit-home"))
    monkeypatch.setenv("PREK_HOME", str(shared / "prek-home"))
    repo.sh("greengate", "install", "pre-commit", "--source", published(shared))
    if request.param == "prek":
        repo.sh("prek", "install", "--overwrite")
    repo.commit(RED)
    repo.shim("greengate", "echo not the framework\\'s own; exit 9")
    return request.param


def run(repo, framework, *argv):
    done = repo.sh(framework, "run", *argv, check=False)
    said = done.stdout + done.stderr
    assert said.count("greengate: ") == 1, said
    return done.returncode == 0, said


def test_a_commit_is_checked_without_its_unstaged_and_untracked_files(repo, framework):
    repo.write({"old.py": "import sys\n\nB = 1\n"})
    repo.git("add", "old.py")
    repo.write({"a.py": BROKEN, "untracked.py": BROKEN})
    assert run(repo, framework)[0]
    passed, said = attempt(repo, "commit", "-m", "change")
    assert (passed, "greengate: pass (1 known from before)" in said) == (True, True), said
    passed, said = attempt(repo, "commit", "-am", "change")
    assert (passed, "a.py:2" in said, "untracked.py" in said) == (False, True, False), said


def test_named_files_and_ranges(repo, framework):
    repo.commit({"a.py": BROKEN})
    repo.commit({"b.py": FINE})
    assert run(repo, framework, "--files", "b.py")[0]
    passed, said = run(repo, framework, "--files", "old.py")
    assert (passed, "old.py:1" in said, "a.py" in said) == (False, True, False), said
    assert "old.py:1" in run(repo, framework, "--all-files")[1]
    passed, said = run(repo, framework, "--from-ref", "HEAD~2", "--to-ref", "HEAD")
    assert (passed, "a.py:2" in said, "old.py" in said) == (False, True, False), said


def test_a_list_split_into_several_calls_is_checked_once(repo, framework):
    repo.write({f"data/{'x' * 200}{number}.txt": "" for number in range(1400)})
    repo.git("add", "-A")
    assert run(repo, framework)[0]
    repo.commit()
    passed, said = run(repo, framework, "--all-files")
    assert (passed, said.count("old.py:1")) == (False, 1)


def test_pushes(repo, framework):
    repo.git("init", "-q", "--bare", "../empty.git")
    assert "old.py:1" in attempt(repo, "push", "../empty.git", "main")[1]
    add_remote(repo)
    repo.git("switch", "-qc", "topic")
    repo.commit({"old.py": "import sys\n\nB = 1\n"})
    assert attempt(repo, "push", "origin", "topic")[0]
    repo.commit({"a.py": BROKEN})
    repo.git("switch", "-q", "main")
    passed, said = attempt(repo, "push", "origin", "topic")
    assert (passed, "a.py:2" in said, "old.py" in said) == (False, True, False), said
