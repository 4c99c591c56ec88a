"""The git-ignored part of a work tree: installed dependencies, caches, and inputs that no tree holds."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from greengate import globs
from greengate.detect import ecosystems
from greengate.model import Profile
from greengate.paths import ENVIRONMENT_MARKS
from greengate.repo.repository import Repository
from greengate.repo.snapshot import Snapshot, stamp
from greengate.run.variables import user_variables
from greengate.store import places
from greengate.values import frozen, replace

#: An ignored folder with more files than this is not looked into: no result that may read it is reused.
FOLDER_LIMIT = 20_000
_CLUTTER = (
    *(".DS_Store", "Thumbs.db", "*.log", "*.swp", "*~", "*.orig", ".direnv"),
    *(".idea", ".vscode", ".claude", ".pi", ".cursor", ".husky"),
)
#: Local settings, which are not made from the code.
_SETTINGS = (".env", ".env.*", ".envrc", "*.local", "*.local.*")


@frozen
class IgnoredFile:
    path: str
    stamp: tuple[int, int, int]
    #: True if it may have been made from the code, as a build or a generated client is.
    generated: bool

    def is_generated_since(self, time_ns: int) -> bool:
        return self.generated and self.stamp[1] >= time_ns

    def seen_from(self, folder: str) -> IgnoredFile:
        return replace(self, path=globs.relative(self.path, folder))


class Ignored:
    def __init__(
        self,
        repository: Repository,
        snapshot: Snapshot,
        profile: Profile,
        untracked_by_change: Sequence[str] = (),
    ) -> None:
        self._repository, self._root = repository, repository.root
        self._programs = [Path(folder) for folder in user_variables()["PATH"].split(os.pathsep) if folder]
        self.ecosystems = [
            ecosystems.find(name) for name in sorted({each.ecosystem for each in profile.projects})
        ]
        self.caches = (*_CLUTTER, *(name for each in self.ecosystems for name in each.caches))
        self.is_cache = globs.named(self.caches)
        self._folders: list[str] = []
        self._installed = frozenset(name for each in self.ecosystems for name in each.installed)
        self._entries = _outermost([*snapshot.ignored, *snapshot.left_out])
        #: Files that are still on disk, though the change takes them out of git. A checkout of it has none.
        self.untracked_by_change = frozenset(
            path
            for path in untracked_by_change
            if not any(globs.is_under(path, each) for each in self.installed)
        )

    @cached_property
    def installed(self) -> list[str]:
        """The folders of installed dependencies and tools."""
        return [entry for entry in self._entries if self._is_installed(entry)]

    @cached_property
    def lenders(self) -> list[Path]:
        """The other checkouts whose dependencies this one may be using."""
        links = (name for name in self.installed if (self._root / name).is_symlink())
        owners = (above for name in links for above in Path(os.path.realpath(self._root / name)).parents)
        linked = [each for each in owners if (each / ".git").exists() and not self._root.is_relative_to(each)]
        return list(dict.fromkeys([*self._repository.other_work_trees, *linked]))

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        entries = sorted(set(self._entries) - set(self.installed))
        return {entry: sorted(islice(self._files(entry), FOLDER_LIMIT + 1)) for entry in entries}

    @cached_property
    def uncounted(self) -> list[str]:
        """The folders that hold too many files to look into."""
        return [entry for entry, files in self._listed.items() if len(files) > FOLDER_LIMIT]

    @cached_property
    def files(self) -> list[IgnoredFile]:
        """Those that a check may read, as they were when this was first asked."""
        is_local = globs.named((*_SETTINGS, *(name for each in self.ecosystems for name in each.stamps)))
        return [
            IgnoredFile(path, found, generated=not (is_local(path) or is_local(entry)))
            for entry, files in self._listed.items()
            if len(files) <= FOLDER_LIMIT
            for path in files
            if path not in self.untracked_by_change and (found := stamp(self._root / path))
        ]

    @property
    def watched(self) -> list[str]:
        """The files and folders whose times show any change of `files`."""
        return [*(path for files in self._listed.values() for path in files), *self._folders]

    def note_files(self) -> None:
        """List them before a check can write any, so that a mirror gets them as the run found them."""
        _ = self.files

    @cached_property
    def uncopied(self) -> list[str]:
        """The files and folders that a mirror is not given: caches, logs, repositories and very large folders."""
        return [entry for entry, files in self._listed.items() if not files or len(files) > FOLDER_LIMIT]

    def is_tool_cache(self, entry: str) -> bool:
        path = self._root / entry
        is_empty = path.is_dir() and entry not in self.uncounted and not (path / ".git").exists()
        return is_empty or (self.is_cache(entry) and not entry.endswith(".log"))

    def has_files_written_since_snapshot(self) -> bool:
        """Whether something that git does not track was made or changed meanwhile, caches apart."""
        git = self._repository.git.using(GIT_INDEX_FILE=str(self._repository.index))
        pending = [
            name.removesuffix("/") for name in git.records("ls-files", "-z", "--others", "--directory")
        ]
        for entry in islice(pending, FOLDER_LIMIT):
            path = self._root / entry
            if (
                self.is_cache(entry)
                or entry in self.installed
                or path in (places.cache_root(), places.state_root())
            ):
                continue
            if (stamp(path) or (0, 0))[1] >= self._repository.snapshot_ns:
                return True
            if path.is_dir() and not path.is_symlink():
                pending += (f"{entry}/{name}" for name in os.listdir(path))
        return False

    def _is_installed(self, entry: str) -> bool:
        path = self._root / entry
        if any(folder.is_relative_to(path) for folder in self._programs):
            return True
        is_marked = any((path / name).exists() for name in ENVIRONMENT_MARKS)
        return not self.is_cache(entry) and (is_marked or not self._installed.isdisjoint(entry.split("/")))

    def _files(self, entry: str) -> Iterator[str]:
        path = self._root / entry
        if self.is_cache(entry):
            return
        if path.is_symlink() or path.is_file():
            yield entry
            return
        try:
            names = os.listdir(path)
        except OSError:
            return
        is_ours = path in (places.cache_root(), places.state_root())
        if {"CACHEDIR.TAG", ".git", *ENVIRONMENT_MARKS}.isdisjoint(names) and not is_ours:
            self._folders.append(entry)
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
