"""The git-ignored part of a work tree: installed dependencies, caches, and inputs that no tree holds."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from greengate import globs
from greengate.detect.ecosystem import Ecosystem
from greengate.repo.snapshot import Snapshot, Stamp, stamp
from greengate.values import frozen

#: An ignored folder with more files than this is not looked into: no result that may read it is reused.
FOLDER_LIMIT = 20_000
_CLUTTER = (
    *(".DS_Store", "Thumbs.db", "*.log", "*.swp", "*~", "*.orig", ".cache", ".direnv"),
    *(".idea", ".vscode", ".claude", ".pi", ".cursor", ".husky"),
)
#: Local settings, which are not made from the code.
_SETTINGS = (".env", ".env.*", ".envrc", "*.local", "*.local.*", "local_settings.py")


@frozen
class IgnoredInput:
    path: str
    stamp: Stamp
    #: True if it may have been made from the code, as a build or a generated client is.
    derived: bool

    def is_derived_since(self, time_ns: int) -> bool:
        return self.derived and self.stamp is not None and self.stamp[1] >= time_ns


class Ignored:
    def __init__(
        self, root: Path, snapshot: Snapshot, ecosystems: Sequence[Ecosystem], search_path: str
    ) -> None:
        self._root = root
        self._programs = [Path(folder) for folder in search_path.split(os.pathsep) if folder]
        self.caches = (*_CLUTTER, *(name for each in ecosystems for name in each.caches))
        self._installed = frozenset(name for each in ecosystems for name in each.installed)
        self._stamps = (*_SETTINGS, *(name for each in ecosystems for name in each.stamps))
        self._entries = _outermost([*snapshot.ignored, *snapshot.left_out])

    @cached_property
    def installed(self) -> list[str]:
        """The folders of installed dependencies and tools."""
        return [entry for entry in self._entries if self._is_installed(entry)]

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        entries = sorted(set(self._entries) - set(self.installed))
        return {entry: sorted(islice(self._files(entry), FOLDER_LIMIT + 1)) for entry in entries}

    @cached_property
    def uncounted(self) -> list[str]:
        """The folders that hold too many files to look into."""
        return [entry for entry, files in self._listed.items() if len(files) > FOLDER_LIMIT]

    @cached_property
    def inputs(self) -> list[IgnoredInput]:
        is_stamp = globs.named(self._stamps)
        return [
            IgnoredInput(path, stamp(self._root / path), derived=not (is_stamp(path) or is_stamp(entry)))
            for entry, files in self._listed.items()
            if len(files) <= FOLDER_LIMIT
            for path in files
        ]

    def _is_installed(self, entry: str) -> bool:
        path = self._root / entry
        if globs.named(self.caches)(entry) and not any(
            folder.is_relative_to(path) for folder in self._programs
        ):
            return False
        return (
            not self._installed.isdisjoint(entry.split("/"))
            or (path / "pyvenv.cfg").exists()
            or any(folder.is_relative_to(path) for folder in self._programs)
        )

    def _files(self, entry: str) -> Iterator[str]:
        path = self._root / entry
        if globs.named(self.caches)(entry):
            return
        if path.is_symlink() or path.is_file():
            yield entry
            return
        try:
            names = os.listdir(path)
        except OSError:
            return
        if {"CACHEDIR.TAG", "pyvenv.cfg", ".git"}.isdisjoint(names):
            for name in set(names) - self._installed:
                yield from self._files(f"{entry}/{name}")


def _outermost(entries: list[str]) -> list[str]:
    """git lists the parts of a folder that ignores itself, as a virtual environment does; this, the folder."""
    listed = {entry.removesuffix("/") for entry in entries}
    selfish = {globs.parent(entry) for entry in listed if entry.endswith("/.gitignore")}
    if not selfish:
        return sorted(listed)
    return sorted(
        {
            next((folder for folder in reversed(globs.ancestors(entry)) if folder in selfish), entry)
            for entry in listed
        }
    )
