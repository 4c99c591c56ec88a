"""Which work trees a tool call may write in."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from greengate.agent.command_words import words_of
from greengate.agent.harness import Access, ToolUse
from greengate.agent.start import is_only_documents, loose_in_umbrella
from greengate.errors import GreengateError
from greengate.gate import umbrella
from greengate.globs import named
from greengate.paths import DEPENDENCY_FOLDERS, GENERATED_FOLDERS
from greengate.repo.repository import Repository
from greengate.values import frozen

#: A snapshot copies a folder that has no git, so a home or a downloads folder must not get one.
PLAIN_FOLDER_FILES, PLAIN_FOLDER_BYTES = 5_000, 200 * 1024 * 1024
_NOT_SOURCE = (*DEPENDENCY_FOLDERS, *GENERATED_FOLDERS)
_MOST_WORDS = 5_000


@frozen
class Workspace:
    """The folder that a session works in: a repository, a plain folder, or an umbrella over repositories."""

    root: Path
    common_dir: Path
    versioned: bool

    @classmethod
    def at(cls, folder: Path) -> Workspace:
        repository = Repository.open(folder)
        return cls(repository.root, repository.common_dir, repository.versioned)

    @cached_property
    def members(self) -> list[Path]:
        """The repositories that it is an umbrella over."""
        return [] if self.versioned else [self.root / name for name in umbrella.members(self.root)]

    def open(self) -> Repository:
        """Its own repository, to take a snapshot of."""
        if self.members:
            names = ", ".join(member.name for member in self.members)
            raise GreengateError(
                f"{self.root} is not a project, but contains these: {names}.", "Name one of them."
            )
        if not self.versioned and _is_too_large(self.root):
            raise GreengateError(
                f"{self.root} is not a git repository, and is too large to treat as one project.",
                "Start the agent in the project's own folder, or run `git init`.",
            )
        return Repository.open(self.root)

    def reached_by(self, use: ToolUse, folder: Path) -> list[Path]:
        """The roots of its work trees that the call may change. It starts no process."""
        named = {root for path in _paths_in(use, folder) if (root := self.root_of(path, nested=True))}
        if self.members:
            return sorted(named) if named or use.access is not Access.ANY else self.members
        return sorted({self.root, *named})

    def refuse_stray(self, use: ToolUse) -> None:
        """Raises if the call writes code that lies loose in an umbrella, where no work tree has it."""
        if not (self.members and use.access is Access.WRITE and use.path) or self.root_of(use.path):
            return
        if use.path.resolve().is_relative_to(self.root) and not is_only_documents([use.path.name]):
            raise loose_in_umbrella(self.root)

    def root_of(self, path: Path | str, *, nested: bool = False) -> Path | None:
        """The work tree that holds the path, if it is this workspace's or is linked to it.

        With `nested`, also a repository of its own inside it, which its snapshot leaves out.
        """
        folder = os.path.realpath(path)  # Strings, since this is done for each word of each command.
        while not os.path.lexists(f"{folder}/.git"):
            if folder == (folder := os.path.dirname(folder)):
                return None
        if (root := Path(folder)) == self.root:
            return root
        if self.members or (nested and os.path.isfile(f"{folder}/.git/HEAD") and self.root in root.parents):
            return root if root.is_relative_to(self.root) else None
        return root if _common_dir(root) == self.common_dir else None


def _paths_in(use: ToolUse, folder: Path) -> Iterator[Path | str]:
    yield from filter(None, (use.path, use.folder))
    start = str(use.folder or folder)
    # A `cd` may have failed, or held only in a subshell, so each word is also taken from the start.
    for text, place in {(word.text, word.folder) for word in words_of(use.command, start, _MOST_WORDS)}:
        paths = {os.path.join(each, text) for each in (start, place)}
        yield from (path for path in paths if "/" in text or os.path.isdir(path))


def _common_dir(root: Path) -> Path | None:
    marker = root / ".git"
    if marker.is_dir():
        return marker
    try:
        git_dir = root / os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
        return (git_dir / os.fsdecode((git_dir / "commondir").read_bytes()).strip()).resolve()
    except (OSError, ValueError):
        return None


def _is_too_large(root: Path) -> bool:
    count = size = 0
    for parent, folders, files in os.walk(root):
        folders[:] = (name for name in folders if not named(_NOT_SOURCE)(name))
        count += len(files) + 1
        if count > PLAIN_FOLDER_FILES or size > PLAIN_FOLDER_BYTES:
            return True
        paths = (os.path.join(parent, name) for name in files)
        size += sum(os.path.getsize(path) for path in paths if os.path.isfile(path))
    return size > PLAIN_FOLDER_BYTES
