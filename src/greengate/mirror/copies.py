"""A mirror's private copies of what no tree holds: installed dependencies, and folders beside the repository.

A link to the user's folder would not do. A check could write through it, and editable installs and workspace
links in it lead back to the work tree.
"""

from __future__ import annotations

import os
import shlex
import stat
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from greengate import paths, system
from greengate.detect import leaks
from greengate.errors import CannotJudgeError
from greengate.mirror.folder import Folder
from greengate.mirror.sync import sync
from greengate.repo.tree import Tree
from greengate.store import places
from greengate.system import launchers
from greengate.values import field, mutable

#: The most bytes and files that are copied of one folder of dependencies, and of any other outside folder.
DEPENDENCIES_LIMIT = (10 << 30, 1_000_000)
OUTSIDE_LIMIT = (1 << 30, 100_000)
_SCRIPT_FOLDERS = ("bin", ".bin", "Scripts")
_SCRIPT_SIZE_LIMIT = 1024 * 1024
_SHEBANG_LIMIT = 127


class TooLargeError(CannotJudgeError):
    """Says what is too large to copy, and which limit it is past."""


@mutable
class Copies:
    slot: Folder
    root: Path
    work_root: Path
    #: Other checkouts of the project, in which borrowed dependencies were installed.
    lenders: Sequence[Path]
    tree: Tree
    #: Whether a file or folder of this name, among dependencies, is a cache that is left out.
    is_cache: Callable[[str], bool]
    #: Whether a file of this name may hold the absolute path of the work tree or of its own environment.
    holds_paths: Callable[[str], bool]
    #: Each folder or file that was copied, with its copy.
    made: dict[Path, Path] = field(default_factory=dict)
    #: The links that still lead out of the mirror, by their path in the work tree, each with the reason.
    exposed: dict[Path, str] = field(default_factory=dict)
    size: int = 0
    #: The folders of installed environments. Each is laid out as this mirror's is.
    environments: Sequence[Path] = ()

    def place_of(self, source: Path) -> Path:
        """Where a path belongs: as far from the mirror's root as it is from the work tree's."""
        twins = ((each, self.slot.root) for each in self.environments)
        for folder, copy in (*twins, (self.work_root, self.root), *self.made.items()):
            if source.is_relative_to(folder):
                return copy / source.relative_to(folder)
        if source.drive != self.work_root.drive:
            return self.slot.root / "drives" / places.folder_name(source)
        return Path(os.path.normpath(self.root / os.path.relpath(source, self.work_root)))

    def link_target(self, link: Path, written: str, placed: Path | None = None) -> str:
        """What the mirror's copy of a link should hold. An outside folder that it leads to is copied."""
        target = Path(os.path.normpath(link.parent / written))
        if not self._is_covered(target):
            real = Path(os.path.realpath(target))
            if self._is_covered(real):
                target = real
            elif not _can_be_changed(real) or not self._copy_outside(target, link):
                return str(target)
        way = os.path.relpath(self.place_of(target), (placed or self.place_of(link)).parent)
        return written if way == os.path.normpath(written) else way

    def copy_neighbour(self, path: str) -> None:
        """Copy what a path such as `../shared` leads to. One that is too large is linked, and noted."""
        source, target = (Path(os.path.normpath(root / path)) for root in (self.work_root, self.root))
        if not target.is_relative_to(self.slot.root) or self._is_covered(source):
            return
        try:
            self.copy(source, target, OUTSIDE_LIMIT)
        except TooLargeError as error:
            self.slot.link(target, str(source))
            self.exposed[source] = str(error)

    def copy(
        self, source: Path, target: Path, limit: tuple[int, int], left_out: Collection[Path] = ()
    ) -> None:
        """Make or update a copy, in which the paths of the work tree and of the source lead to the mirror."""
        if source in self.made or not self.slot.holds(target):
            return
        real = Path(os.path.realpath(source))
        if not real.is_dir():
            self.made[source] = target
            self.slot.copy(real, target) if real.is_file() else self.slot.remove(target)
            return
        skipped = {path.relative_to(source).as_posix() for path in left_out if path.is_relative_to(source)}
        wanted, links, folders = self._listing(real, limit, skipped)
        self.made[source] = self.made[real] = target
        moves = {**dict.fromkeys((self.work_root, *self.lenders), self.root), source: target, real: target}
        moves |= dict.fromkeys(self.environments, self.slot.root)
        for path, written in links.items():
            wanted[path] = self.link_target(
                real / path, self._own_version(real / path, written), target / path
            )

        def put(path: str, copy: str, _time_ns: int) -> None:
            with suppress(FileNotFoundError, PermissionError):  # The user's tools cannot read it either.
                if path in links:
                    self.slot.link(copy, str(wanted[path]))
                elif not self._rewrite(f"{real}{os.sep}{path}", copy, moves):
                    self.slot.copy(f"{real}{os.sep}{path}", copy)

        self.size += sync(self.slot, target, wanted, put, folders=folders, is_kept=self.is_cache)

    def _own_version(self, link: Path, written: str) -> str:
        """A link to another checkout's package is taken to lead to this one's."""
        target = Path(os.path.normpath(link.parent / written))
        for lender in self.lenders:
            if target.is_relative_to(lender) and not target.is_relative_to(self.work_root):
                path = target.relative_to(lender).as_posix()
                if path == "." or path in self.tree.paths or self.tree.is_folder(path):
                    return str(self.work_root / path)
        return written

    def _is_covered(self, path: Path) -> bool:
        """Whether the mirror already has a place for it. The folders above its root stand for the real ones."""
        inside = any(
            path.is_relative_to(folder) for folder in (self.work_root, *self.environments, *self.made)
        )
        return inside or self.work_root.is_relative_to(path)

    def _copy_outside(self, target: Path, link: Path) -> bool:
        # A package finds the packages that it needs beside itself.
        whole = next(
            (each for each in reversed(target.parents) if each.name in paths.DEPENDENCY_FOLDERS), None
        )
        try:
            self.copy(
                whole or target,
                self.place_of(whole or target),
                DEPENDENCIES_LIMIT if whole else OUTSIDE_LIMIT,
            )
        except TooLargeError as error:
            self.exposed[link] = str(error)
            return False
        return True

    def _listing(
        self, top: Path, limit: tuple[int, int], skipped: Collection[str]
    ) -> tuple[dict[str, Hashable], dict[str, str], list[str]]:
        """Its files with their versions, its links with their targets, and its folders."""
        files: dict[str, Hashable] = {}
        links: dict[str, str] = {}
        folders = [""]
        size, is_cache = 0, self.is_cache
        if self.slot.root.is_relative_to(top):
            raise TooLargeError(f"{top} holds greengate's own cache")
        for folder in folders:
            prefix = folder and folder + "/"
            with suppress(FileNotFoundError, PermissionError):
                for entry in os.scandir(os.path.join(top, folder)):
                    path, status = prefix + entry.name, entry.stat(follow_symlinks=False)
                    if is_cache(entry.name) or path in skipped:
                        continue
                    if stat.S_ISREG(status.st_mode):
                        files[path] = status.st_size, status.st_mtime_ns, status.st_ino, status.st_mode
                        size += status.st_size
                    elif system.is_link(entry):
                        links[path] = os.readlink(entry)
                    elif stat.S_ISDIR(status.st_mode):
                        folders.append(path)
            if size > limit[0] or len(files) > limit[1]:
                raise TooLargeError(f"{top} holds more than {limit[0] >> 30} GiB or {limit[1]:,} files")
        # A linked worktree's `.git` file would lead git to the user's repository.
        for path in [path for path in files if path == ".git" or path.endswith("/.git")]:
            del files[path]
        return files, links, folders

    def _rewrite(self, source: str, copy: str, moves: Mapping[Path, Path]) -> bool:
        """Copy a text file or a launcher with its paths moved, if it has any."""
        folder, name = os.path.split(source)
        if not (os.path.basename(folder) in _SCRIPT_FOLDERS or self.holds_paths(name)):
            return False
        status = os.stat(source)
        data = Path(source).read_bytes() if status.st_size <= _SCRIPT_SIZE_LIMIT else b""
        if b"\0" in data:
            moved = launchers.relaunched(
                data, os.path.dirname(copy), lambda path: leaks.retarget(path, moves)
            )
        else:
            moved = os.fsencode(_moved_text(os.fsdecode(data), moves))
        if moved != data:
            self.slot.write(copy, moved, stat.S_IMODE(status.st_mode))
        return moved != data


def _can_be_changed(target: Path) -> bool:
    """False for what stays a link: a device, something that the user cannot write, or an installed program."""
    if not target.exists():
        return True
    is_data = target.is_dir() or (target.is_file() and not os.access(target, os.X_OK))
    return is_data and os.access(target, os.W_OK)


def _moved_text(text: str, moves: Mapping[Path, Path]) -> str:
    moved = leaks.retarget(text, moves)
    first, _, rest = moved.partition("\n")
    too_odd = len(first) > _SHEBANG_LIMIT or first.count(" ") > text.partition("\n")[0].count(" ")
    if moved != text and first.startswith("#!") and too_odd and "python" in first.rpartition("/")[2]:
        return f"#!/bin/sh\n'''exec' {shlex.quote(first[2:])} \"$0\" \"$@\"\n' '''\n{rest}"
    return moved
