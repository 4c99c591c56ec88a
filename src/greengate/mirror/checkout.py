"""Laying out a tree's files, its submodules and the git-ignored files that go with it."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from pathlib import Path

from greengate import globs
from greengate.mirror import git_folder
from greengate.mirror.copies import Copies
from greengate.mirror.folder import Folder
from greengate.mirror.sync import sync
from greengate.repo import history
from greengate.repo.repository import Repository
from greengate.repo.snapshot import stamp
from greengate.repo.tree import EXECUTABLE, LINK, SUBMODULE, Tree
from greengate.run.ignored import IgnoredFile
from greengate.values import field, mutable

#: The most that is copied of git-ignored files, the smallest first.
IGNORED_FILES_LIMIT = 512 * 1024 * 1024


@mutable
class Checkout:
    """One repository's files in a mirror. Each submodule is another."""

    slot: Folder
    root: Path
    repository: Repository
    tree: Tree
    copies: Copies
    #: Files that it should have, and could not be given.
    missing: list[str] = field(default_factory=list)

    def lay_out(
        self,
        head: str | None,
        ignored: Sequence[IgnoredFile],
        installed: Sequence[str],
        is_cache: Callable[[str], bool],
        *,
        merging: bool = False,
    ) -> int:
        """Returns the size of its files. Dependency folders and caches that an earlier run left are kept."""
        submodules = self.tree.with_mode(SUBMODULE)
        wanted = self._tracked_files()
        altered = [*self.repository.conversion.filters(self.tree)]
        for path in self.tree.with_mode(LINK):
            target = self.copies.link_target(self.repository.root / path, self.tree.link_target(path))
            wanted[path] = (LINK, target)
            altered += [path] if target != self.tree.link_target(path) else []
        wanted |= self._ignored_files([each for each in ignored if self.tree.has_room_for(each.path)])
        held = {".git", *submodules, *filter(self.tree.has_room_for, installed)}
        size = sync(
            self.slot,
            self.root,
            wanted,
            lambda path, target, time_ns: self._put(path, wanted[path], target, time_ns),
            folders={globs.parent(path) for path in held} - {"."},
            is_kept=lambda path: path in held or is_cache(path),
        )
        for path in submodules:
            size += self._lay_out_submodule(path, ignored, installed, is_cache)
        git_folder.write(self.slot, self.root, self.repository, head, merging=merging)
        git_folder.fill_index(self.slot, self.root, self.tree, self.repository.absent, altered)
        return size

    def _tracked_files(self) -> dict[str, Hashable]:
        files = {path: entry for path, entry in self.tree.entries.items() if not entry.startswith(SUBMODULE)}
        if not self.repository.conversion.may_convert(self.tree):
            return {**files}
        # The user's file decides its line ends, so a change to that file counts too.
        prefix = f"{self.repository.root}{os.sep}"
        return {path: (entry, stamp(prefix + path)) for path, entry in files.items()}

    def _ignored_files(self, ignored: Sequence[IgnoredFile]) -> dict[str, Hashable]:
        wanted: dict[str, Hashable] = {}
        room = IGNORED_FILES_LIMIT
        for each in sorted(ignored, key=lambda each: each.stamp):
            source = self.repository.root / each.path
            room -= each.stamp[0]
            if room < 0 or stamp(source) != each.stamp:  # A check may have written it since the run began.
                self.missing.append(each.path)
            elif source.is_symlink():
                wanted[each.path] = (LINK, self.copies.link_target(source, os.readlink(source)))
            else:
                wanted[each.path] = each.stamp
        return wanted

    def _put(self, path: str, version: Hashable, target: str, time_ns: int) -> None:
        if isinstance(version, tuple) and version[0] == LINK:
            self.slot.link(target, version[1])
        elif path in self.tree.paths:
            self._put_tracked(path, target)
            self.slot.set_status(target, self.tree.entries[path].startswith(EXECUTABLE), time_ns)
        else:
            try:
                self.slot.copy(self.repository.root / path, target)
            except (FileNotFoundError, PermissionError):
                self.missing.append(path)

    def _put_tracked(self, path: str, target: str) -> None:
        conversion = self.repository.conversion
        if original := conversion.in_work_tree(self.tree, path):
            with suppress(FileNotFoundError, PermissionError):
                self.slot.copy(original, target)
                if conversion.in_work_tree(self.tree, path):  # It was not saved while we copied it.
                    return
        found = conversion.checked_out(self.tree, path)
        if isinstance(found, Path):
            self.slot.copy(found, target)
        else:
            self.slot.write(target, self.tree.stored(path) if found is None else found)

    def unreadable(self) -> list[str]:
        """The filtered files of which only git's stored form is at hand, where the user has the real one."""
        conversion = self.repository.conversion
        other = (
            path for path in conversion.filters(self.tree) if not conversion.in_work_tree(self.tree, path)
        )
        return [path for path in other if conversion.checked_out(self.tree, path) is None]

    def _lay_out_submodule(
        self,
        path: str,
        ignored: Sequence[IgnoredFile],
        installed: Sequence[str],
        is_cache: Callable[[str], bool],
    ) -> int:
        inner = self.repository.submodule(path)
        revision = history.find(inner, self.tree.object_id(path)) if inner else None
        if inner is None or revision is None:
            self.missing += [path] if inner else []  # Otherwise it is as empty in the work tree.
            self.slot.remove(self.root / path)
            self.slot.make(self.root / path)
            return 0
        outer = self.repository.work_tree
        if outer and path in outer.entries and (present := history.find(inner, outer.object_id(path))):
            inner.work_tree, inner.snapshot_ns = inner.tree(present.tree), self.repository.snapshot_ns
        checkout = Checkout(self.slot, self.root / path, inner, inner.tree(revision.tree), self.copies)
        size = checkout.lay_out(
            revision.commit,
            [each.seen_from(path) for each in ignored if globs.is_under(each.path, path)],
            [globs.relative(folder, path) for folder in installed if globs.is_under(folder, path)],
            is_cache,
        )
        self.missing += [f"{path}/{name}" for name in (*checkout.missing, *checkout.unreadable())]
        return size
