"""One tree in a folder of our own, with all that its checks need from outside the tree."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from greengate import globs, system
from greengate.detect.ecosystem import Workdir
from greengate.mirror.checkout import Checkout
from greengate.mirror.copies import DEPENDENCIES_LIMIT, Copies
from greengate.mirror.folder import Folder
from greengate.mirror.sync import sync
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree
from greengate.run import neighbours, workdir
from greengate.run.bind import Binding, Installed
from greengate.run.fingerprint import configs_above
from greengate.run.ignored import Ignored, IgnoredFile
from greengate.store import cache
from greengate.tools import version_managers
from greengate.values import replace


def root_in(slot: Path, repository: Repository) -> Path:
    """It has the repository's name, which tools can see, and its depth, so that `../` stays in the slot."""
    above = ["_"] * max(1, len(repository.root.parts) - 1)
    return slot.joinpath(*above, repository.root.name or "root")


class Mirror:
    def __init__(
        self,
        slot: Folder,
        repository: Repository,
        tree: Tree,
        head: str | None,
        ignored: Ignored,
        wanted: Callable[[IgnoredFile], bool],
        installed: Sequence[Installed] = (),
    ) -> None:
        """Lay out the tree, with HEAD at `head` and with the git-ignored files that are wanted."""
        self.slot, self.tree = slot, tree
        self._repository, self._ignored = repository, ignored
        self.root = root_in(slot.root, repository)
        #: The tree's own dependencies, which stand in for the user's.
        self.installed = installed
        self._users = [path for path in ignored.installed if not any(own.replaces(path) for own in installed)]
        #: The checks that have run in it because another needs them, and whether each passed.
        self.prepared: dict[str, bool] = {}
        self.lock = threading.RLock()
        self._copies = Copies(
            slot,
            self.root,
            repository.root,
            ignored.lenders,
            tree,
            globs.named(tuple(name for each in ignored.ecosystems for name in each.installed_caches)),
            globs.named(tuple(name for each in ignored.ecosystems for name in each.holds_paths)),
            environments=[own.slot for own in installed],
        )
        self._clear_above()
        for leftover in slot.root.glob("cache/tmp-*"):
            slot.remove(leftover)
        checkout = Checkout(slot, self.root, repository, tree, self._copies)
        is_users = head == (repository.head and repository.head.commit)
        is_change = is_users and not (repository.head and repository.head.tree == tree.id)
        files = list(filter(wanted, ignored.files))
        held = [*self._users, *(path for own in installed for path in own.made)]
        self._size = checkout.lay_out(head, files, held, ignored.is_cache, merging=is_change)
        #: Files that the work tree has or would have, and that it could not be given.
        self.missing = [*checkout.missing, *checkout.unreadable()]
        self._record_copies()

    def workdir(self, binding: Binding) -> Workdir:
        """Where the check runs, once its dependencies are copied. Raises TooLargeError if they cannot be."""
        home = self._repository.root
        original = workdir.in_place(binding, self._repository, self._repository.work_tree or self.tree)
        with self.lock:
            moves = self._copy_dependencies(binding, original)
            self.copy_neighbours(binding)
            for config in configs_above(home, binding.tool) if binding.tool else ():
                if config.parent not in self.slot.root.parents:
                    self._copies.copy(config, self._copies.place_of(config), DEPENDENCIES_LIMIT)
            variables = {
                name: value for each in binding.ecosystems for name, value in each.mirror_env.items()
            }
            variables |= version_managers.trust(
                home, self.root, binding.check.dir, self.tree, binding.variables, self._write_setting
            )
            placed = workdir.placed(binding, self.root, self.tree, self.slot.root / "cache", moves, variables)
            roots = {own.ecosystem: own.root for own in self.installed}
            for ecosystem in binding.ecosystems:
                for path, data in ecosystem.relocate(placed, roots.get(ecosystem.name, home)):
                    self.slot.write(path, data)
            for folder in binding.tool.expects if binding.tool else ():
                if not os.path.lexists(path := self.root / binding.check.dir / folder):
                    self.slot.make(path)
            self._record_copies()
        # A shim on PATH would start the original environment.
        bins = [
            str(copy / system.SCRIPTS)
            for source, copy in moves.items()
            if not copy.is_relative_to(self.root) and source != copy
        ]
        path_variable = os.pathsep.join([*bins, placed.variables["PATH"]])
        return replace(placed, variables={**placed.variables, "PATH": path_variable})

    def copy_neighbours(self, binding: Binding) -> None:
        for neighbour in neighbours.named_for(binding, self.tree, self._repository.root):
            self._copies.copy_neighbour(neighbour)

    def exposed_to(self, may_read_in: Callable[[str], bool]) -> str | None:
        """Why a check could write to the user's files from here, if it could."""
        home = self._repository.root
        for link, reason in self._copies.exposed.items():
            inside = link.is_relative_to(home)
            if not inside or may_read_in(globs.parent(link.relative_to(home).as_posix())):
                return reason
        return None

    def _copy_dependencies(self, binding: Binding, original: Workdir) -> dict[Path, Path]:
        """Returns each folder that the check's command and variables may name, with what stands for it here."""
        home = self._repository.root
        moves = {home: self.root}
        folders = [home / folder for folder in self._installed_for(binding)]
        if (
            binding.check.per_file
            and binding.ecosystems
            and all(e.runs_from_anywhere for e in binding.ecosystems)
        ):
            return moves | {folder: folder for folder in folders}
        for own in self.installed:
            moves[own.root] = self.root
            for path in filter(self.tree.has_room_for, own.made):
                self._copies.copy(own.root / path, self.root / path, DEPENDENCIES_LIMIT)
        outside = [
            folder
            for ecosystem in binding.ecosystems
            for work_tree in (home, *self._copies.lenders)
            for folder in ecosystem.outside(original, work_tree)
        ]
        rebuilt = [path for ecosystem in binding.ecosystems for path in ecosystem.rebuilt(original)]
        for folder in (*folders, *outside):
            copy = self._copies.place_of(folder)
            self._copies.copy(folder, copy, DEPENDENCIES_LIMIT, rebuilt)
            moves |= {
                each: copy
                for each in (folder, Path(os.path.realpath(folder)))
                if not each.is_relative_to(home)
            }
        return moves

    def _installed_for(self, binding: Binding) -> list[str]:
        """Its ecosystems' dependencies, and any git-ignored folder that its programs come from."""
        names = {name for ecosystem in binding.ecosystems for name in ecosystem.installed}
        search_path = [Path(folder) for folder in binding.variables["PATH"].split(os.pathsep)]
        return [
            folder
            for folder in self._users
            if self.tree.has_room_for(folder)
            and (
                not binding.ecosystems
                or not names.isdisjoint(folder.split("/"))
                or any(entry.is_relative_to(self._repository.root / folder) for entry in search_path)
            )
        ]

    def _write_setting(self, name: str, data: bytes) -> Path:
        path = self.slot.root / "settings" / name
        if not (path.is_file() and path.read_bytes() == data):  # Another check may be reading it.
            self.slot.write(path, data)
        return path

    def _clear_above(self) -> None:
        """Remove what checks left beside the tree. Copies of outside folders stay, to be updated when needed."""
        top = self.slot.root / "_"
        earlier: Sequence[tuple[str, str]] = cache.load_file(self.slot.root / "copies", list) or ()
        self._earlier = [(source, copy) for source, copy in earlier if os.path.isdir(source)]
        kept = {self.root.relative_to(top).as_posix(), *(copy for _, copy in self._earlier)}
        parents = {globs.parent(path) for path in kept} - {"."}
        sync(self.slot, top, {}, lambda *_: None, folders=parents, is_kept=kept.__contains__)

    def _record_copies(self) -> None:
        top = self.slot.root / "_"
        made = [
            (str(source), copy.relative_to(top).as_posix())
            for source, copy in self._copies.made.items()
            if copy.is_relative_to(top) and not copy.is_relative_to(self.root)
        ]
        self.slot.write(self.slot.root / "copies", cache.packed(sorted({*self._earlier, *made})))
        # Pruning reads it. What an earlier check had copied is still there.
        size = max(self._size + self._copies.size, cache.load_file(self.slot.root / "size", int) or 0)
        self.slot.write(self.slot.root / "size", cache.packed(size))
