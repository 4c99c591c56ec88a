"""What all the checks of one run share."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from greengate.baseline.lines import Base
from greengate.model import Check, Finding, Mode, Profile, Revision
from greengate.process import Cancellation
from greengate.repo.repository import Repository
from greengate.repo.snapshot import Snapshot
from greengate.run.bind import Binding
from greengate.run.ignored import Ignored
from greengate.run.inputs import Inputs
from greengate.run.outcome import Outcome
from greengate.store import cache
from greengate.values import field, mutable

if TYPE_CHECKING:
    from greengate.baseline.runner import CheckRunner
    from greengate.mirror.pool import Mirrors


T = TypeVar("T")


@mutable
class Installs:
    """What one run knows of installing: whether it may, and what came of it."""

    #: True if the user gave the grant.
    is_allowed: bool = False
    #: True in CI, which installs only where the run would otherwise be incomplete.
    is_last_resort: bool = False
    #: The installs that the run needed and had no grant for, each as the command to show.
    refused: list[Check] = field(default_factory=list)
    _known: dict[Hashable, object] = field(default_factory=dict)
    _locks: dict[Hashable, threading.Lock] = field(default_factory=dict)

    @property
    def is_possible(self) -> bool:
        return self.is_allowed or self.is_last_resort

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Checks that ask at the same time wait for the first."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._known:
                self._known[key] = compute()
            return cast("T", self._known[key])


@mutable
class RunContext:
    repository: Repository
    snapshot: Snapshot
    ignored: Ignored
    profile: Profile
    mode: Mode
    candidate: Revision
    #: The commit that HEAD is at for the candidate: itself if it is pushed, and otherwise the user's HEAD.
    head: str | None
    #: The first is the one that the change is compared with. With none, every failure counts.
    bases: Sequence[Base]
    #: The paths that the change touches; None runs each check in full.
    touched: Sequence[str] | None
    #: What each check that will run reads, by its id.
    planned: Mapping[str, Inputs]

    #: When the command or the agent's task began. An older result of the tests must be confirmed.
    began_ns: int
    timeout: float
    use_cache: bool
    may_narrow_tests: bool
    #: Whether a linter that reads across files may be given only those that import the changed ones.
    may_follow_imports: bool
    #: Whether a core is free to run a check's base beside its candidate.
    may_overlap: bool
    #: The number of this run's part of each suite that can be split, and how many parts there are.
    shard: tuple[int, int] | None
    #: The changed lines of which the tests should tell whether they ran, by file.
    lines_to_measure: Callable[[], Mapping[str, frozenset[int]]]
    #: False once a file was saved during a commit, which leaves the staged tree to be checked in a mirror.
    may_run_in_place: bool
    #: Whether the user takes a check's new findings in unchanged lines as known.
    is_accepted: Callable[[str], bool]
    #: Whether the user's settings leave a finding out.
    is_dropped: Callable[[Finding], bool]
    redact: Callable[[str], str]
    cancellation: Cancellation
    #: Told a check's id and what it is doing, each time that a program starts.
    announce: Callable[[str, str], None]
    #: Told the same of a wait, which the user should hear of even where progress is not shown.
    explain_wait: Callable[[str, str], None]
    #: Gives a catalogued tool the version that its pre-commit hook installs.
    pin: Callable[[Binding], Binding]
    installs: Installs = field(default_factory=Installs)

    #: Each check that found nothing new, with its outcome and whether it ran in full.
    finished: list[tuple[CheckRunner, Outcome, bool]] = field(default_factory=list)
    #: What the user should know of a question that was left open.
    notes: list[str] = field(default_factory=list)
    #: What each check that ran in the work tree reads.
    ran_in_place: list[Inputs] = field(default_factory=list)
    #: Results from the work tree. They are stored only if nothing that they read changed meanwhile.
    _pending: list[tuple[Inputs, Callable[[], None]]] = field(default_factory=list)
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _mirrors: Mirrors | None = None

    @property
    def mirrors(self) -> Mirrors:
        from greengate.mirror.pool import Mirrors

        with self._lock:
            self._mirrors = self._mirrors or Mirrors(self.repository, self.cancellation)
            return self._mirrors

    @cached_property
    def unstaged(self) -> list[str]:
        """The paths at which the work tree differs from the candidate."""
        edited = self.repository.change(self.candidate.tree, self.snapshot.tree).paths
        return [*edited, *self.snapshot.omitted]

    def load(self, key: str) -> Outcome | None:
        return cache.load("results", key, Outcome) if self.use_cache else None

    def store(self, save: Callable[[], None], *, unless_changed: Inputs | None) -> None:
        if self.use_cache and unless_changed:
            self._pending.append((unless_changed, save))
        elif self.use_cache:
            save()

    def store_pending(self, written: Sequence[str]) -> None:
        """Store the work tree's results, but for those that read a file which was written meanwhile."""
        for inputs, save in self._pending:
            if not any(map(inputs.reads, written)):
                save()

    @cached_property
    def edited_within_a_second(self) -> bool:
        """Whether a file was written in the second in which an earlier run may have read it.

        A cache that compares sizes and whole seconds cannot tell the two versions apart. Asking also
        records this run's start.
        """
        key = cache.digest("starts", str(self.repository.root))
        # When checks last started in the work tree, and which files differed from the index then.
        earlier: list[tuple[int, tuple[str, ...]]] = cache.load("memos", key, list) or []
        loose = tuple(self.snapshot.loose)[:2000]
        times = set()
        for path in {*loose, *(path for _, paths in earlier for path in paths)}:
            if (self.repository.root / path).exists():
                times.add((self.repository.root / path).stat().st_mtime_ns)
        same_second = [
            entry
            for entry in earlier
            if any(entry[0] <= at and entry[0] // 10**9 == at // 10**9 for at in times)
        ]
        recent = [entry for entry in earlier[-4:] if entry not in same_second]
        cache.save("memos", key, [*same_second, *recent, (time.time_ns(), loose)])
        return bool(same_second)
