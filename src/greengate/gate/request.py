"""What a surface asks of the gate."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from greengate.config.settings import Settings
from greengate.model import Check, CheckResult, Finding, Grant, Mode, Profile, Stage, Tier
from greengate.process import Cancellation
from greengate.values import field, frozen

if TYPE_CHECKING:
    from greengate.gate.trees import Trees


@frozen
class Policy:
    """The settings, checks and grants that apply to a run."""

    settings: Settings
    profile: Profile
    #: Each grant that the user has allowed or denied.
    grants: Mapping[Grant, bool]


class Progress:
    """Hears what a run is doing, from any of its threads. This one says nothing."""

    def started(self, check_id: str, doing: str) -> None: ...

    def waiting(self, check_id: str, doing: str) -> None:
        """A wait that is none of the check's own doing."""
        self.started(check_id, doing)

    def pause(self) -> None:
        """Leave the terminal to a question, until the next check starts."""

    def finished(self, result: CheckResult, findings: Sequence[Finding]) -> None: ...


@frozen
class Request:
    directory: Path = Path()
    stage: Stage = Stage.RUN

    #: The candidate is the index, or this commit, and not the work tree.
    staged: bool = False
    head: str | None = None
    #: The base is the merge base with this ref, and not HEAD.
    base: str | None = None
    #: The base is exactly this tree, such as a snapshot that was taken at `began_ns`.
    base_tree: str | None = None
    #: When the command or the agent's task began.
    began_ns: int = field(default_factory=time.time_ns)
    #: More commits whose failures are known: the other parents of a merge.
    also_known: tuple[str, ...] = ()
    mode: Mode = Mode.CHANGE
    #: Only what these files and folders call for.
    paths: tuple[Path, ...] = ()

    #: Check only the commit message in this file.
    message: Path | None = None
    #: True in git's own pre-commit hook, which may act on `fix_on_commit`.
    may_fix: bool = False

    #: Instead of the stage's.
    tiers: tuple[Tier, ...] = ()
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    accept: tuple[str, ...] = ()
    allow: frozenset[Grant] = frozenset()
    #: This part of so many, from 1.
    shard: tuple[int, int] | None = None
    jobs: int | None = None
    use_cache: bool = True

    #: Instead of those that the candidate itself holds: an agent's task keeps the ones that it began with.
    policy: Policy | None = None
    #: Checks that this machine could not run earlier. Each result is repeated, and nothing runs.
    out_of_order: Mapping[str, CheckResult] = field(default_factory=dict)
    #: Asks the user for a grant that these checks wait for. The answer is stored, unless it is None.
    ask: Callable[[Grant, Sequence[Check]], bool | None] | None = None
    #: Gives its trees, where `trees.started_early` has begun to take them.
    trees: Callable[[], Trees] | None = None
    progress: Progress = field(default_factory=Progress)
    cancellation: Cancellation = field(default_factory=Cancellation)
