"""The project as others get it: a commit of the work tree's files, and a small red repository to use it on."""

import os
import shutil
import subprocess
from functools import cache

from projects import RUFF
from support import PROJECT

SHIPPED = (
    "src",
    "ci-templates",
    "action.yml",
    ".pre-commit-hooks.yaml",
    "pyproject.toml",
    "README.md",
    "LICENSE",
)
RED = {**RUFF, "old.py": "import sys\n", "a.py": "A = 1\n"}
FINE, BROKEN = "A = 2\n", "A = 1\nB = missing\n"


@cache
def published(session_folder):
    """A repository that holds what is shipped, made once for a session."""
    root = session_folder / "published"
    root.mkdir()
    for name in SHIPPED:
        if (PROJECT / name).is_dir():
            shutil.copytree(PROJECT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(PROJECT / name, root)
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Publish"]):
        subprocess.run(["git", *words], cwd=root, check=True, env=os.environ)
    return root


def attempt(repo, *argv, **env):
    """Run git, and give whether it succeeded and all that it said."""
    done = repo.sh("git", *argv, check=False, **env)
    assert "bug in greengate" not in done.stdout + done.stderr, [
        p.read_text() for p in repo.scratch.rglob("crash-*")
    ]
    return done.returncode == 0, done.stdout + done.stderr


def add_remote(repo):
    repo.git("init", "-q", "--bare", "../remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    repo.git("push", "-q", "--no-verify", "-u", "origin", "main")
