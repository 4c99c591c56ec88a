"""What is added to a run of the tests in order to select them, split them or measure them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from greengate.model import Change, Files
from greengate.values import field, frozen

#: For each file that was measured: its lines of code, each with whether it ran.
Coverage = Mapping[str, Mapping[int, bool]]


@frozen
class Wanted:
    """What the engine asks of one run."""

    argv: tuple[str, ...]
    dir: str
    #: The flags and variables that it would run with.
    flags: tuple[str, ...]
    variables: Mapping[str, str]
    files: Files
    #: The work tree, in which to look for what is installed.
    root: Path
    #: An empty folder that lasts until the run has been read.
    folder: Path
    #: The changed lines to measure, by file.
    lines: Mapping[str, Collection[int]]
    #: The number of the one part to run, and how many there are.
    shard: tuple[int, int] | None = None
    #: Whether to record what each test uses.
    records: bool = False
    #: What an earlier run recorded. With it, only the tests that `changes` can reach need to run.
    record: bytes | None = None
    changes: Sequence[Change] = ()


@frozen
class Observed:
    coverage: Coverage | None = None
    record: bytes | None = None
    #: The files that the tests wrote.
    written: frozenset[str] = frozenset()
    #: How many tests were left out; None if some may have been, and the runner cannot tell.
    left_out: int | None = 0
    #: True if the tests that failed also failed when they were recorded.
    fails_as_recorded: bool = False
    #: For a shard, where the runner can tell: a name for each test that it was given, and for each of all.
    shard_tests: Collection[str] | None = None
    all_tests: Collection[str] | None = None


@frozen
class Instrumented:
    #: They take the place of the tool's own. None where no test needs to run.
    flags: tuple[str, ...] | None
    #: What the run showed; None if it cannot be relied on, so that it must be made again as it is written.
    read: Callable[[], Observed | None]
    variables: Mapping[str, str] = field(default_factory=dict)
    #: The command, where an option of its own would clash with the flags.
    argv: tuple[str, ...] | None = None


def unsplit(wanted: Wanted) -> Instrumented | None:
    """For a suite that cannot be split: the last shard runs all of it."""
    is_last = wanted.shard and wanted.shard[0] == wanted.shard[1]
    return None if is_last else Instrumented(None, lambda: Observed(left_out=None))
