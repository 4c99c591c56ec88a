"""Where git looks for a repository's hooks."""

from __future__ import annotations

import os
from pathlib import Path

from greengate.repo import history
from greengate.repo.repository import Repository
from greengate.values import frozen


@frozen
class HooksFolder:
    path: Path
    #: The user's or the system's configuration names it for every repository.
    is_global: bool
    #: Its files are committed, so they cannot name a path of this machine.
    is_tracked: bool


def hooks_folder(repository: Repository) -> HooksFolder:
    asked = ("config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
    # The last value is the one with which we turn hooks off for our own git.
    records = repository.plain_git.records(*asked)[:-2]
    settings = [
        (scope, Path(os.path.realpath(repository.root / value)))
        for scope, value in zip(records[::2], records[1::2], strict=True)
    ]
    path = settings[-1][1] if settings else Path(os.path.realpath(repository.common_dir / "hooks"))
    if path.is_relative_to(repository.common_dir):
        return HooksFolder(path, is_global=False, is_tracked=False)
    if path.is_relative_to(repository.root):
        tracked = history.tracked(repository, repository.relative(path))
        return HooksFolder(path, is_global=False, is_tracked=bool(tracked))
    is_global = any(scope in ("global", "system") and named == path for scope, named in settings)
    return HooksFolder(path, is_global, is_tracked=False)
