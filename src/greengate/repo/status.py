"""What a work tree holds, by one question to git that writes nothing."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from greengate.repo.git import Git


class Settled(NamedTuple):
    """A work tree with no edit that is not staged, and no untracked file."""

    head: str
    #: `MODE ID` for each path at which the index differs from HEAD, or None where it is deleted.
    staged: dict[str, str | None]
    #: Git-ignored files, and folders with a closing `/`.
    ignored: list[str]


def settled(root: Path) -> Settled | None:
    index = {name: os.environ[name] for name in ("GIT_INDEX_FILE",) if name in os.environ}
    options = ("--untracked-files=all", "--ignored=matching", "--ignore-submodules=none", "--no-renames")
    head, staged, ignored = "", dict[str, str | None](), []
    for record in Git(root, index).records(
        "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", *options
    ):
        if record.startswith("# branch.oid "):
            head = record.split()[2]
        elif record[0] == "!":
            ignored.append(record[2:])
        elif record[0] == "1" and record[3] == ".":
            *_, mode, _, _, blob, path = record.split(" ", 8)
            staged[path] = None if record[2] == "D" else f"{mode} {blob}"
        elif record[0] != "#":
            return None
    return Settled(head, staged, ignored)
