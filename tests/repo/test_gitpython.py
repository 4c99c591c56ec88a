"""Which commands use GitPython, and that it gives the answers that git does."""

import os
import re
import sys

import pytest

from greengate.errors import GreengateError
from greengate.repo.gitpython import open_repository
from greengate.repo.repository import Repository


def loads_gitpython(repo, *argv):
    done = repo.gate(*argv, PYTHONPROFILEIMPORTTIME="1")
    assert "greengate.repo.git\n" in done.stderr
    return bool(re.search(r"\| +git\.cmd\n", done.stderr))


def test_only_the_set_up_commands_load_gitpython(repo):
    repo.commit({"greengate.toml": "review_only = true\n"})
    repo.write({"a.json": "{}\n"})
    repo.git("add", "a.json")
    assert not loads_gitpython(repo, "run")
    assert not loads_gitpython(repo, "hook", "pre-commit")
    assert loads_gitpython(repo, "doctor")
    assert loads_gitpython(repo, "install", "git")


def test_it_finds_the_same_repository_and_ignores_a_stray_git_dir(repo, monkeypatch):
    repo.commit({".gitignore": "*.log\n", "sub/a.txt": "a\n"})
    monkeypatch.setenv("GIT_DIR", "/nowhere")
    found, direct = open_repository(repo.root / "sub"), Repository.open(repo.root / "sub")
    assert (found.root, found.head, found.index) == (direct.root, direct.head, direct.index)
    assert found.ignored_among(["café.log", "a.txt"]) == {"café.log"}
    assert found.plain_git.maybe("rev-parse", "--verify", "no-such-branch") is None
    assert os.environ["GIT_DIR"] == "/nowhere"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(GreengateError, match="There is no folder"):
        open_repository(tmp_path / "gone")


def test_doctor_says_when_git_is_not_installed(repo):
    done = repo.gate("doctor", PATH=os.path.dirname(sys.executable))
    assert "git is not on PATH" in done.stdout + done.stderr
