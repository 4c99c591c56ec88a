"""Mirrors in which a check sees one tree's code, and not the work tree's."""

from __future__ import annotations

import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock, Timeout

from greengate import system
from greengate.baseline import clone
from greengate.detect.ecosystem import Placement
from greengate.mirror.folder import Folder
from greengate.process import Cancellation
from greengate.repo import mirror
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree
from greengate.run.bind import Binding
from greengate.run.fingerprint import configs_above
from greengate.run.ignored import Ignored, IgnoredInput
from greengate.run.site import Site
from greengate.store import cache, places

#: The most that is copied of git-ignored inputs, the smallest files first.
IGNORED_INPUTS_LIMIT = 512 * 1024 * 1024


@dataclass
class Mirror:
    #: Holds the tree under the repository's own name, which tools such as mypy can see.
    slot: Path
    root: Path
    tree: Tree
    #: Files of the work tree's kind that it could not be given.
    lacking: list[str]
    cloned: set[Path] = field(default_factory=set)
    #: The checks that have run in it because another needs them, and whether each passed.
    prepared: dict[str, bool] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)


class Mirrors:
    """One work tree's mirrors. A run holds them from its first use of one until it ends."""

    def __init__(
        self,
        repository: Repository,
        work_tree: Tree,
        ignored: Ignored,
        cancellation: Cancellation,
        held: ExitStack,
    ) -> None:
        self._repository = repository
        self._work_tree = work_tree
        self._ignored = ignored
        self._mirrors: dict[str, Mirror] = {}
        self._lock = threading.Lock()
        self._home = _home_for(repository)
        lock = FileLock(self._home / "lock", thread_local=False)
        while not lock.is_locked:
            cancellation.check()
            try:
                lock.acquire(timeout=0.1, poll_interval=0.02)
            except Timeout:
                continue
        held.callback(lock.release)

    def mirror(self, name: str, tree: Tree, wanted: Callable[[IgnoredInput], bool]) -> Mirror:
        """The mirror of this name, holding the tree and the git-ignored inputs that are wanted."""
        with self._lock:
            if name not in self._mirrors:
                slot = self._home / name
                root = slot / "above" / (self._repository.root.name or "root")
                keep = [
                    *self._ignored.caches,
                    *(f"/{_escaped(folder)}" for folder in self._ignored.installed),
                ]
                lacking = mirror.lay_out(self._repository, tree, root, self._work_tree, keep)
                inputs = [
                    each for each in self._ignored.inputs if wanted(each) and each.path not in tree.paths
                ]
                self._mirrors[name] = Mirror(slot, root, tree, lacking + self._copy_inputs(inputs, root))
                for stale in root.parent.iterdir():
                    if stale != root and not stale.is_dir():
                        stale.unlink()
            return self._mirrors[name]

    def site(self, into: Mirror, binding: Binding) -> Site:
        """The mirror, with all that this check needs from outside the tree."""
        home = self._repository.root
        placement = Site.in_place(self._repository, self._work_tree).place(binding)
        outside = [folder for ecosystem in binding.ecosystems for folder in ecosystem.outside(placement)]
        moves = {folder: into.slot / "outside" / places.folder_name(folder) for folder in outside}
        moves[home] = into.root
        clones = {home / folder: into.root / folder for folder in self._installed_for(binding, into.tree)}
        rewritten = tuple(name for ecosystem in binding.ecosystems for name in ecosystem.rewritten)
        with into.lock:
            for source, target in (clones | {folder: moves[folder] for folder in outside}).items():
                if source not in into.cloned and Folder(into.slot).holds(target):
                    _refresh_clone(source, target, moves, into.slot, rewritten)
                    into.cloned.add(source)
                    _remove_rebuilt(binding, replace(placement, root=into.root), target)
            for ecosystem in binding.ecosystems:
                ecosystem.relocate(replace(placement, root=into.root, files=into.tree), home)
            for config in reversed(configs_above(home, binding.tool) if binding.tool else ()):
                if config.parent not in into.slot.parents:
                    (into.root.parent / config.name).unlink(
                        missing_ok=True
                    )  # It may be a link to the original.
                    shutil.copy2(config, into.root.parent)
        variables = {name: value for each in binding.ecosystems for name, value in each.mirror_env.items()}
        site = Site(into.root, into.tree, into.slot / "cache", moves, variables)
        if outside:  # A shim on PATH would start the original.
            clone_bins = [str(moves[folder] / system.SCRIPTS) for folder in outside]
            variables["PATH"] = os.pathsep.join([*clone_bins, site.retarget(binding.variables["PATH"])])
        return site

    def link_beside(self, into: Mirror, neighbours: Sequence[str]) -> None:
        """Let these paths, which lead out of the repository, reach from the mirror what they do from there."""
        with into.lock:
            for path in neighbours:
                link, real = (
                    Path(os.path.normpath(root / path)) for root in (into.root, self._repository.root)
                )
                if link.is_relative_to(into.slot) and not os.path.lexists(link):
                    system.link(str(real), link)

    def _installed_for(self, binding: Binding, tree: Tree) -> list[str]:
        """Its ecosystems' dependencies, and any git-ignored folder that its programs come from."""
        names = {name for ecosystem in binding.ecosystems for name in ecosystem.installed}
        search_path = [Path(folder) for folder in binding.variables["PATH"].split(os.pathsep)]
        return [
            folder
            for folder in self._ignored.installed
            if folder not in tree.paths
            and (
                not binding.ecosystems
                or not names.isdisjoint(folder.split("/"))
                or any(entry.is_relative_to(self._repository.root / folder) for entry in search_path)
            )
        ]

    def _copy_inputs(self, inputs: Sequence[IgnoredInput], root: Path) -> list[str]:
        """Copies, not links: a test may write in one. Returns those that were left out."""
        left_out = []
        room = IGNORED_INPUTS_LIMIT
        for each in sorted(inputs, key=lambda each: each.stamp or (0,)):
            source, target = self._repository.root / each.path, root / each.path
            room -= each.stamp[0] if each.stamp else 0
            try:
                if room < 0:
                    raise OSError
                if not Folder(root).holds(target):
                    continue
                Folder(root).remove(target)
                if source.is_symlink():
                    clone.copy_link(source, target, {self._repository.root: root})
                else:
                    shutil.copy2(source, target)
            except OSError:
                left_out.append(each.path)
        return left_out


def _home_for(repository: Repository) -> Path:
    """Inside the repository, as a CI cache folder is, a mirror would find its packages and settings."""
    if not repository.cache_dir.is_relative_to(repository.root):
        return places.made(repository.cache_dir, "mirrors")
    record = repository.cache_dir / "mirrors-elsewhere"
    home = Path(os.fsdecode(record.read_bytes())) if record.exists() else None
    if home is None or not home.is_dir() or home.stat().st_uid != record.stat().st_uid:
        home = Path(tempfile.mkdtemp(prefix="greengate-mirrors-")).resolve()
        places.write_atomically(record, os.fsencode(home))
    return home


def _refresh_clone(
    source: Path, target: Path, moves: dict[Path, Path], slot: Path, rewritten: tuple[str, ...]
) -> None:
    receipt = places.made(slot / "receipts") / places.folder_name(source)
    state = cache.digest(clone.state_of(source), sorted(map(str, moves.items())))
    if (
        os.path.lexists(target)
        and receipt.exists()
        and receipt.read_bytes() == f"{state} {_outline(target)}".encode()
    ):
        return
    receipt.unlink(missing_ok=True)
    target.unlink() if target.is_symlink() or target.is_file() else system.remove_tree(target)
    clone.clone(source, target, moves, rewritten)
    receipt.write_bytes(f"{state} {_outline(target)}".encode())


def _remove_rebuilt(binding: Binding, placement: Placement, cloned: Path) -> None:
    for path in [path for ecosystem in binding.ecosystems for path in ecosystem.rebuilt(placement)]:
        if path.is_relative_to(cloned):
            path.unlink() if path.is_symlink() else system.remove_tree(path)


def _outline(folder: Path) -> str:
    """Shows a clone that was damaged, or that a check installed into."""
    return clone.state_of(folder, with_times=False)


def _escaped(path: str) -> str:
    return "".join(f"\\{char}" if char in "*?[\\" else char for char in path)
