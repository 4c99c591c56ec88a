"""What all the checks of one run share."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from greengate.detect import ecosystems
from greengate.model import Profile
from greengate.repo.repository import Repository
from greengate.repo.snapshot import Snapshot
from greengate.run.bind import user_variables
from greengate.run.execute import Executor
from greengate.run.ignored import Ignored
from greengate.run.outcome import Outcome
from greengate.run.reach import Reach
from greengate.store import cache
from greengate.values import frozen

if TYPE_CHECKING:
    from greengate.baseline.isolate import Mirrors


@frozen
class _Starts:
    """When checks last started in the work tree, and which files differed from the index then."""

    seen: tuple[tuple[int, tuple[str, ...]], ...] = ()


def ignored_part(repository: Repository, snapshot: Snapshot, profile: Profile) -> Ignored:
    names = sorted({project.ecosystem for project in profile.projects})
    return Ignored(
        repository.root, snapshot, [ecosystems.find(name) for name in names], user_variables()["PATH"]
    )


@dataclass
class Bench:
    repository: Repository
    snapshot: Snapshot
    ignored: Ignored
    executor: Executor
    use_cache: bool
    #: What each planned check reads.
    reaches: Sequence[Reach]
    #: Releases the mirrors when the run ends.
    held: ExitStack
    #: Told a check's id and what it is doing, each time that a program starts.
    announce: Callable[[str, str], None]
    #: What each check that ran in the work tree reads.
    ran_in_place: list[Reach] = field(default_factory=list)
    #: Results from the work tree. They are stored only if what they read stood still.
    _pending: list[tuple[Reach, Callable[[], None]]] = field(default_factory=list)
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _mirrors: Mirrors | None = None

    @property
    def mirrors(self) -> Mirrors:
        from greengate.baseline.isolate import Mirrors

        with self._lock:
            if self._mirrors is None:
                work_tree = self.repository.tree(self.snapshot.tree)
                self._mirrors = Mirrors(
                    self.repository, work_tree, self.ignored, self.executor.cancellation, self.held
                )
            return self._mirrors

    def recall(self, key: str) -> Outcome | None:
        return cache.load("results", key, Outcome) if self.use_cache else None

    def keep(self, store: Callable[[], None], *, unless_touched: Reach | None) -> None:
        if self.use_cache and unless_touched:
            self._pending.append((unless_touched, store))
        elif self.use_cache:
            store()

    def settle(self, touched: Sequence[str]) -> None:
        """Store the work tree's results, but for those that read a file which was written meanwhile."""
        for reach, store in self._pending:
            if not any(map(reach.reads, touched)):
                store()

    @cached_property
    def edited_within_a_second(self) -> bool:
        """Whether a file was written in the second in which an earlier run may have read it.

        A cache that compares sizes and whole seconds cannot tell the two versions apart. Asking also
        records this run's start.
        """
        key = cache.digest("starts", str(self.repository.root))
        earlier = (cache.load("memos", key, _Starts) or _Starts()).seen
        loose = tuple(self.snapshot.loose)[:2000]
        times = set()
        for path in {*loose, *(path for _, paths in earlier for path in paths)}:
            if (self.repository.root / path).exists():
                times.add((self.repository.root / path).stat().st_mtime_ns)
        blurred = [
            entry
            for entry in earlier
            if any(entry[0] <= at and entry[0] // 10**9 == at // 10**9 for at in times)
        ]
        recent = [entry for entry in earlier[-4:] if entry not in blurred]
        cache.save("memos", key, _Starts((*blurred, *recent, (time.time_ns(), loose))))
        return bool(blurred)
