"""Doing several jobs at once."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from greengate.errors import CancelledError
from greengate.process import Cancellation

T = TypeVar("T")
R = TypeVar("R")


def each(work: Callable[[T], R], items: Sequence[T], jobs: int, cancellation: Cancellation) -> list[R]:
    """The results in the items' order, which is the order that they start in. One error stops them all."""
    if jobs <= 1 or len(items) <= 1:
        return [work(item) for item in items]
    waiting = deque(enumerate(items))
    results: dict[int, R] = {}
    errors: list[BaseException] = []

    def worker() -> None:
        try:
            while taken := _take(waiting):
                cancellation.check()
                results[taken[0]] = work(taken[1])
        except BaseException as error:
            errors.append(error)
            cancellation.cancel()

    threads = [threading.Thread(target=worker, daemon=True) for _ in range(min(jobs, len(items)))]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    except BaseException:
        cancellation.cancel()
        raise
    if errors:
        raise min(errors, key=lambda error: isinstance(error, CancelledError))
    return [results[number] for number in range(len(items))]


class Background(Generic[R]):
    """Work of our own, which can be done while a check's program runs."""

    def __init__(self, work: Callable[[], R]) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._results: list[R] = []
        self._thread: threading.Thread | None = None

    def begin(self) -> None:
        if not (self._results or self._lock.locked()):
            self._thread = threading.Thread(target=self._try, daemon=True)
            self._thread.start()

    def wait(self) -> None:
        """Until it has ended, well or not."""
        if self._thread:
            self._thread.join()

    def result(self) -> R:
        with self._lock:
            if not self._results:
                self._results.append(self._work())
            return self._results[0]

    def _try(self) -> None:
        with suppress(Exception):  # Whoever asks for the result meets the error again.
            self.result()


def _take(waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
