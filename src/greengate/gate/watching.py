"""`greengate watch`: a verdict after each burst of edits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import watchfiles

from greengate.gate.request import Request
from greengate.repo import snapshot
from greengate.repo.repository import Repository
from greengate.run.process import Cancellation

#: A burst ends after this long a pause, or this long after it began.
_QUIET_MS, _LONGEST_MS = 150, 1500


def requests(request: Request) -> Iterator[Request]:
    """A request now, and one each time that the tree has changed since the last was asked for.

    Tools write caches and reports. Those that git ignores change no tree; a file that it does not, and that
    two runs in a row have rewritten, is taken for a tool's too.
    """
    root = Repository.open(request.directory).root
    quiet: tuple[str, ...] = ()

    def may_matter(_change: watchfiles.Change, path: str) -> bool:
        return not f"{Path(path).as_posix()}/".startswith(quiet)

    bursts = watchfiles.watch(
        root,
        watch_filter=may_matter,
        step=_QUIET_MS,
        debounce=_LONGEST_MS,
        rust_timeout=300,
        yield_on_timeout=True,
    )
    next(bursts)  # It now hears what happens during the first run.
    bursts = (burst for burst in bursts if burst)
    rewritten: set[str] = set()
    while True:
        before = snapshot.take(Repository.open(root))
        quiet = tuple(f"{root.as_posix()}/{entry.removesuffix('/')}/" for entry in (".git", *before.ignored))
        yield replace(request, cancellation=Cancellation())
        repository = Repository.open(root)
        tree = snapshot.take(repository).tree
        during = set(repository.change(before.tree, tree).paths)
        edited, rewritten = during - rewritten, during
        while not edited:
            next(bursts)
            edited = set(repository.change(tree, snapshot.take(Repository.open(root)).tree).paths)
