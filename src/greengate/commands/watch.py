"""`greengate watch`: a verdict after each burst of edits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

import watchfiles

from greengate.errors import GreengateError
from greengate.gate.request import Request
from greengate.model import Mode, Verdict
from greengate.process import Cancellation
from greengate.repo import snapshot
from greengate.repo.repository import Repository
from greengate.values import replace

#: A burst ends after this long a pause, or this long after it began.
_QUIET_MS, _LONGEST_MS = 150, 1500
_RUNS_IN_A_ROW = 3


def verdicts(request: Request, run_gate: Callable[[Request], Verdict]) -> Iterator[Verdict | GreengateError]:
    """A verdict now, and one each time that the tree has changed. An error may be fixed by the next edit.

    Tools write caches and reports. Those that git ignores change no tree; a file that it does not, and that
    changed during several runs in a row, is taken for a tool's too.
    """
    root = Repository.open(request.directory).root
    quiet: tuple[str, ...] = ()

    def may_matter(_change: watchfiles.Change, path: str) -> bool:
        return not f"{Path(path).as_posix()}/".startswith(quiet)

    events = watchfiles.watch(
        root,
        watch_filter=may_matter,
        step=_QUIET_MS,
        debounce=_LONGEST_MS,
        rust_timeout=300,
        yield_on_timeout=True,
    )
    next(events)  # It now hears what happens during the first run.
    bursts = filter(None, events)
    streaks: dict[str, int] = {}
    while True:
        before = snapshot.take(Repository.open(root))
        quiet = tuple(f"{root.as_posix()}/{entry.removesuffix('/')}/" for entry in (".git", *before.ignored))
        try:
            answer: Verdict | GreengateError = run_gate(replace(request, cancellation=Cancellation()))
        except GreengateError as error:
            answer = error
        request = replace(request, mode=Mode.CHANGE)
        tree, during = _changes_since(root, before.tree)
        yield answer
        streaks = {path: streaks.get(path, 0) + 1 for path in during}
        edited = [path for path, runs in streaks.items() if runs < _RUNS_IN_A_ROW]
        while not edited:
            next(bursts)
            _, edited = _changes_since(root, tree)


def _changes_since(root: Path, earlier: str) -> tuple[str, list[str]]:
    repository = Repository.open(root)
    tree = snapshot.take(repository).tree
    return tree, repository.change(earlier, tree).paths
