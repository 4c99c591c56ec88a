"""The instructions of one work tree. A lookup visits only the folders above a path, and reads only what changed."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from greengate import globs, system
from greengate.agent.instructions import kinds, patterns
from greengate.agent.instructions.instruction import Instruction, filled, text_of
from greengate.agent.instructions.kinds import Kind
from greengate.agent.instructions.options import Options
from greengate.errors import GreengateError
from greengate.paths import DEPENDENCY_FOLDERS, is_in
from greengate.repo.repository import Repository
from greengate.values import replace

#: A file system's clock may be this coarse, so a newer file can change again under the same stamp.
_CLOCK_STEP_NS = 2 * 10**9
_MOST_FOLDERS = 500
#: Where the file system ignores letter case, `AGENTS.MD` is `AGENTS.md` again.
_FOLDER_FILES = [
    kind for kind in kinds.FOLDER_FILES if not (system.IGNORES_CASE and kind.place.endswith(".MD"))
]


class Catalogue:
    def __init__(self, root: Path, options: Options) -> None:
        self.root, self.options = root, options
        self._read: dict[tuple[str, str], tuple[object, Instruction]] = {}
        self._ignored_folders = {".": False}

    def above(self, paths: Iterable[str]) -> list[Instruction]:
        """All that could cover these paths, usable or not: the user's, then the outer folders' first."""
        folders = {folder for path in paths for folder in globs.ancestors(path)} | {"."}
        ordered = sorted(folders, key=lambda folder: (folder != ".", folder.count("/"), folder))
        home = os.path.realpath(os.path.expanduser("~"))
        users = (each for kind in kinds.RULE_FOLDERS for each in self._of_kind(kind, home, "~/", "."))
        return [*users, *(each for folder in ordered for each in self._in(folder))]

    def _in(self, folder: str) -> Iterator[Instruction]:
        base, prefix = (str(self.root), "") if folder == "." else (f"{self.root}/{folder}", f"{folder}/")
        if not os.path.isdir(base):
            return
        taken = ""
        for kind in _FOLDER_FILES:
            for each in self._of_kind(kind, base, prefix, folder):
                yield replace(each, skipped=f"{taken} comes first", unreadable=False) if taken else each
                if not taken and (each.body or not each.skipped):
                    taken = each.name
        others = (*kinds.RULE_FOLDERS, *kinds.OTHER_TOOLS, *(self._read_by_aider() if folder == "." else ()))
        for kind in others:
            if folder == "." or kind.nested:
                yield from self._of_kind(kind, base, prefix, folder)

    def _of_kind(self, kind: Kind, base: str, prefix: str, folder: str) -> Iterator[Instruction]:
        path = f"{base}/{kind.place}"
        if not os.path.lexists(path):
            return
        is_folder = kind.endings and os.path.isdir(path)
        for each, real in _files_in(path, kind, set()) if is_folder else [(path, os.path.realpath(path))]:
            name = prefix + each[len(base) + 1 :]
            if reason := self._why_left_out(kind, name, real, folder):
                yield Instruction(kind, name, each, real, folder, skipped=reason)
            else:
                yield self._current(kind, name, each, real, folder)

    def _why_left_out(self, kind: Kind, name: str, real: str, folder: str) -> str:
        if kind.yields_to and any(files for _, _, files in os.walk(self.root / kind.yields_to)):
            return f"{kind.yields_to} comes first"
        is_shared_rule = kind in kinds.RULE_FOLDERS and real.lower().endswith(kind.endings)
        if not (is_shared_rule or name.startswith("~/") or real.startswith(os.path.join(self.root, ""))):
            return "it is a link that leaves the project"
        if self.options.ignore and patterns.matches(self.options.ignore, name):
            return "it is ignored by a setting"
        return "its folder is ignored" if self._is_ignored(folder) else ""

    def _is_ignored(self, folder: str) -> bool:
        """A dependency's instructions are not the project's. A git-ignored file in the project's own folder is."""
        if folder not in self._ignored_folders:
            ignored = is_in(f"{folder}/", DEPENDENCY_FOLDERS)
            ignored = ignored or globs.gitignore(self.options.ignored_folders)(f"{folder}/")
            with suppress(GreengateError):
                ignored = ignored or bool(Repository.open(self.root).ignored_among([folder]))
            self._ignored_folders[folder] = ignored
        return self._ignored_folders[folder]

    def _current(self, kind: Kind, name: str, path: str, real: str, folder: str) -> Instruction:
        stamp = None
        with suppress(OSError):
            status = os.stat(real)
            if time.time_ns() - max(status.st_ctime_ns, status.st_mtime_ns) > _CLOCK_STEP_NS:
                stamp = (real, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        key = (name, kind.place)
        if stamp is None or self._read.get(key, (None,))[0] != stamp:
            self._read[key] = stamp, filled(Instruction(kind, name, path, real, folder))
        return self._read[key][1]

    def _read_by_aider(self) -> list[Kind]:
        try:
            text = text_of(f"{self.root}/{kinds.AIDER_SETTINGS}")
        except OSError:
            return []
        from greengate import yaml_reader

        try:
            named = yaml_reader.load(text)["read"]
        except (RecursionError, ValueError, TypeError, KeyError):
            return []
        names = [each for each in (named if isinstance(named, list) else [named]) if isinstance(each, str)]
        places = dict.fromkeys(globs.join(".", name) for name in names if "\0" not in name)
        return [replace(kinds.AIDER, place=place) for place in places if place != kinds.AIDER.place]


def _files_in(folder: str, kind: Kind, visited: set[str]) -> Iterator[tuple[str, str]]:
    """Each file and where it leads, in order of name. Links are followed, to each folder once."""
    real = os.path.realpath(folder)
    if real in visited or len(visited) >= _MOST_FOLDERS:
        return
    visited.add(real)
    with suppress(OSError):
        for entry in sorted(os.scandir(folder), key=lambda each: each.name):
            path = f"{folder}/{entry.name}"
            if entry.name.startswith(".") or entry.name in kind.leaves_out:
                continue
            if os.path.isdir(path) if entry.is_symlink() else entry.is_dir():
                yield from _files_in(path, kind, visited)
            elif path.lower().endswith(kind.endings):
                yield path, os.path.realpath(path) if entry.is_symlink() else f"{real}{os.sep}{entry.name}"
