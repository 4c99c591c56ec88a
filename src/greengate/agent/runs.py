"""What a session has under way: one run of the gate at a time, and all that the user can cancel."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from greengate.agent import notices
from greengate.agent.harness import Harness
from greengate.agent.warming import Warmer
from greengate.model import Status
from greengate.process import Cancellation


class Runs:
    def __init__(self) -> None:
        self.warmer = Warmer()
        self._active: set[Cancellation] = set()
        self._gate = threading.Lock()

    @property
    def are_idle(self) -> bool:
        return not self._active

    def cancel(self) -> bool:
        """False if nothing is running."""
        active = tuple(self._active)
        for each in active:
            each.cancel()
        return bool(active)

    def close(self) -> None:
        self.cancel()
        self.warmer.stop()

    @contextmanager
    def cancellable(self, harness: Harness) -> Iterator[None]:
        self._active.add(harness.cancellation)
        try:
            yield
        finally:
            self._active.discard(harness.cancellation)

    @contextmanager
    def alone(self, harness: Harness) -> Iterator[None]:
        """Held for each run of the gate, since tools share their caches."""
        try:
            with self.cancellable(harness), self._gate:
                self.warmer.stop()
                harness.cancellation.check()
                yield
        except BaseException:
            harness.show(notices.STATUS_LINES[Status.INCOMPLETE])
            raise
