"""Progress and questions, on stderr."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from greengate import secrets
from greengate.gate.request import Progress
from greengate.model import Check, CheckResult, Finding, Grant, Severity, State
from greengate.surfaces.streams import is_terminal
from greengate.text import one_line, some_of

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.progress import Progress as Spinners
    from rich.progress import TaskID

#: A run that ends sooner shows no spinner, and so never imports one.
_PATIENCE_SECONDS = 0.4
_MOST_FAILURES_SHOWN = 12


def asker() -> Callable[[Grant, Sequence[Check]], bool | None] | None:
    """`ask_grant`, or None where there is nobody to answer."""
    return ask_grant if sys.stdin and sys.stdin.isatty() and is_terminal(sys.stderr) else None


def ask_grant(grant: Grant, checks: Sequence[Check]) -> bool | None:
    """One question, where there is someone to answer it."""
    if not asker():
        return None
    commands = one_line(
        secrets.redact(some_of(list(dict.fromkeys(f"`{check.command}`" for check in checks))))
    )
    print(f"Allow {grant} in this repository from now on? It runs {commands}.", file=sys.stderr)
    print("[y]es, [n]o, or Enter for not this time: ", end="", file=sys.stderr, flush=True)
    return {"y": True, "yes": True, "n": False, "no": False}.get(sys.stdin.readline().strip().lower())


@contextmanager
def progress() -> Iterator[Progress]:
    # Some runners give a job a terminal, and the Action does not install rich.
    if not is_terminal(sys.stderr) or os.environ.get("GITHUB_ACTIONS"):
        yield _Lines()
        return
    live = _Live()
    try:
        yield live
    finally:
        live.close()


class _Lines(Progress):
    def __init__(self) -> None:
        self._said: set[tuple[str, str]] = set()

    def started(self, check_id: str, doing: str) -> None:
        if (check_id, doing) not in self._said:
            self._said.add((check_id, doing))
            sys.stderr.write(one_line(f"greengate: {check_id}: {doing}") + "\n")
            sys.stderr.flush()


class OnlyWaits(Progress):
    """For a hook whose output is no terminal: silent, but for a wait that would look like a hang."""

    def waiting(self, check_id: str, doing: str) -> None:
        print(one_line(f"greengate: {check_id}: {doing}"), file=sys.stderr, flush=True)


class _Live(Progress):
    """A spinner for each running check, below the failures so far. The report then takes their place."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: dict[str, str] = {}
        self._tasks: dict[str, TaskID] = {}
        self._spinners: Spinners | None = None
        self._failures: list[Finding] = []
        self._closed = False
        self._timer = threading.Timer(_PATIENCE_SECONDS, self._show)
        self._timer.daemon = True

    def started(self, check_id: str, doing: str) -> None:
        with self._lock:
            if self._timer.ident is None:
                self._timer.start()
            self._running[check_id] = doing
            self._update()

    def finished(self, result: CheckResult, findings: Sequence[Finding]) -> None:
        with self._lock:
            self._failures += (
                each for each in findings if (each.state, each.severity) == (State.NEW, Severity.ERROR)
            )
            self._running.pop(result.id, None)
            self._update()

    def pause(self) -> None:
        self.close()
        self._tasks, self._failures, self._spinners, self._closed = {}, [], None, False
        self._timer = threading.Timer(_PATIENCE_SECONDS, self._show)
        self._timer.daemon = True

    def close(self) -> None:
        self._timer.cancel()
        with self._lock:
            self._closed = True
            if self._spinners:
                self._spinners.stop()

    def _show(self) -> None:
        from rich.console import Console
        from rich.progress import Progress as Spinners
        from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn
        from rich.text import Text

        failures = self._failures

        class BelowFailures(Spinners):
            def get_renderables(self) -> Iterator[RenderableType]:
                yield from (
                    Text(line, no_wrap=True, overflow="ellipsis") for line in _failure_lines(failures)
                )
                yield from super().get_renderables()

        columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
        with self._lock:
            if not self._closed:
                self._spinners = BelowFailures(*columns, console=Console(stderr=True), transient=True)
                self._update()
                self._spinners.start()

    def _update(self) -> None:
        if self._spinners is None:
            return
        for check_id in self._tasks.keys() - self._running.keys():
            self._spinners.remove_task(self._tasks.pop(check_id))
        for check_id, doing in self._running.items():
            if check_id not in self._tasks:
                self._tasks[check_id] = self._spinners.add_task("", total=None)
            self._spinners.update(self._tasks[check_id], description=one_line(f"{check_id}: {doing}"))


def _failure_lines(failures: list[Finding]) -> list[str]:
    from greengate.report.agent import describe
    from greengate.report.repeats import folded

    more = len(failures) - _MOST_FAILURES_SHOWN
    lines = [f"✗ {describe(each)[0]}" for each in folded(failures[:_MOST_FAILURES_SHOWN])]
    return [*lines, f"… and {more:,} more"] if more > 0 else lines
