"""git through GitPython's command wrapper, for `init`, `install`, `migrate` and `doctor`.

Importing GitPython takes longer than checking a small commit, so nothing on a commit's path may load it. Its object
model (`Repo.index`, `Repo.head`) is not used: it fails on index v4, a split index, sha256 and reftable.
"""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from greengate.repo.git import DROPPED_VARIABLES, Git
from greengate.repo.repository import Repository


def open_repository(folder: Path) -> Repository:
    """As `Repository.open`, but its `git` and `plain_git` run their commands through GitPython."""
    return Repository.open(folder, GitPython)


class GitPython(Git):
    def attempt(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        if not self.cwd.is_dir():  # GitPython would run git in the current folder instead.
            raise self.cannot_start()
        with _without_dropped_variables(), tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            try:
                import git  # Raises ImportError if git is not installed.
            except ImportError as error:
                if error.name:
                    raise
                raise self.cannot_start() from None
            try:
                code, stdout, stderr = git.Git(self.cwd).execute(
                    self.command(arguments),
                    istream=cast(
                        "Any", given
                    ),  # On Windows it is a wrapper, which has the `fileno` that is needed.
                    env=self.own_variables,
                    with_extended_output=True,
                    with_exceptions=False,
                    stdout_as_string=False,
                    strip_newline_in_stdout=False,
                )
            except git.GitCommandNotFound:
                raise self.cannot_start() from None
        return subprocess.CompletedProcess(arguments, code, stdout, os.fsencode(stderr))


@contextmanager
def _without_dropped_variables() -> Iterator[None]:
    """GitPython can add to the environment, but not take from it."""
    dropped = {name: os.environ.pop(name) for name in DROPPED_VARIABLES if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(dropped)
