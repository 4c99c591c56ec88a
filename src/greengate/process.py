"""The one place that launches the project's programs: checks, fixers and interpreters."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from greengate import system
from greengate.errors import CancelledError
from greengate.values import frozen

#: The most that a check may print on one stream. Past it the check is ended, and incomplete.
OUTPUT_LIMIT = 256 * 1024 * 1024
# How long a daemon that left the process group may keep a pipe open.
_PIPE_GRACE_SECONDS = 2
_ANSWER_SECONDS = 120


class Cancellation:
    """Stops a run from another thread, and ends the programs that it has started."""

    def __init__(self) -> None:
        self._cancelled = False
        self._stops: set[Callable[[], None]] = set()

    def cancel(self) -> None:
        self._cancelled = True
        for stop in tuple(self._stops):
            stop()

    def check(self) -> None:
        if self._cancelled:
            raise CancelledError

    @contextmanager
    def stopping(self, stop: Callable[[], None]) -> Iterator[None]:
        self._stops.add(stop)
        try:
            self.check()
            yield
        finally:
            self._stops.discard(stop)
        self.check()


@frozen
class Finished:
    exit_code: int
    stdout: bytes
    stderr: bytes
    seconds: float
    #: Why we ended it, if we did.
    ended: str | None = None


def ask(argv: Sequence[str], cwd: Path, env: Mapping[str, str], given: bytes = b"") -> Finished | None:
    """A quick program's answer to this input; None if it could not be started, or had to be ended."""
    import tempfile

    try:
        with tempfile.TemporaryFile() as stdin:
            stdin.write(given)
            stdin.seek(0)
            done = launch(argv, cwd, env, _ANSWER_SECONDS, Cancellation(), stdin)
    except OSError:
        return None
    return None if done.ended else done


def launch(
    argv: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    timeout: float,
    cancellation: Cancellation,
    stdin: IO[bytes] | None = None,
) -> Finished:
    """Run a program to its end. Nothing that it started in its process group outlives it."""
    started = time.monotonic()
    process, end_tree = system.start_tree(argv, cwd, env, stdin)
    reasons: list[str] = []

    def end(reason: str) -> None:
        reasons.append(reason)
        end_tree()

    def drain(stream: IO[bytes], into: bytearray) -> None:
        with stream:
            while chunk := os.read(stream.fileno(), 1 << 16):
                into += chunk
                if len(into) > OUTPUT_LIMIT:
                    del into[1 << 20 :]
                    end(f"it printed more than {OUTPUT_LIMIT >> 20} MiB, and was ended. Make it print less")
                    return

    stdout, stderr = bytearray(), bytearray()
    readers = [
        threading.Thread(target=drain, args=pair, daemon=True)
        for pair in ((process.stdout, stdout), (process.stderr, stderr))
    ]
    late = f"it timed out after {timeout:g} s. If it needs longer, raise `timeout` in greengate.toml"
    timer = threading.Timer(min(timeout, threading.TIMEOUT_MAX), end, [late])
    timer.daemon = True
    try:
        for thread in (*readers, timer):
            thread.start()
        with cancellation.stopping(lambda: end("cancelled")):
            process.wait()
    finally:
        timer.cancel()
        end_tree()
        process.wait()
        if process.stdin:
            process.stdin.close()
    for reader in readers:
        reader.join(_PIPE_GRACE_SECONDS)
    seconds = time.monotonic() - started
    return Finished(process.returncode, bytes(stdout), bytes(stderr), seconds, next(iter(reasons), None))
