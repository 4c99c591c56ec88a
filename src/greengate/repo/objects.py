"""Reading git's objects."""

from __future__ import annotations

import hashlib
import subprocess
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import IO

from greengate.errors import CannotJudgeError
from greengate.repo.git import Git

#: To learn the size of a larger object, it is quicker to start git again than to let it send the content.
_WORTH_RECEIVING = 1024 * 1024


class Objects:
    """Reads objects through one long-lived git process."""

    def __init__(self, git: Git, object_format: str) -> None:
        self.git = git
        self.id_size = hashlib.new(object_format).digest_size
        self._lock = threading.Lock()
        self._sizes: dict[str, int] = {}

    @cached_property
    def _process(self) -> subprocess.Popen[bytes]:
        process = self.git.start("cat-file", "--batch", stderr=subprocess.DEVNULL)
        self._stop = weakref.finalize(self, _close, process)
        return process

    def size(self, name: str) -> int:
        if name not in self._sizes:
            self._ask(name, _WORTH_RECEIVING)
        return self._sizes[name]

    def read(self, name: str) -> bytes:
        return self._ask(name, None)

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        """A blob that may be too large to hold. The caller may stop early."""
        with self.git.start("cat-file", "blob", name, stderr=subprocess.DEVNULL) as process:
            assert process.stdout
            try:
                yield process.stdout
                if not process.stdout.read(1) and process.wait():
                    raise MissingObjectError(name)
            finally:
                process.kill()

    def _ask(self, name: str, most: int | None) -> bytes:
        with self._lock:
            ask, answer = self._process.stdin, self._process.stdout
            assert ask
            assert answer
            try:
                ask.write(f"{name}\n".encode())
                ask.flush()
                size = self._sizes[name] = int(answer.readline().split()[2])
                if most is not None and size > most:
                    self._stop()
                    del self._process
                    return b""
                data = answer.read(size)
                if answer.read(1):
                    return data
            except (OSError, IndexError):
                pass
        raise MissingObjectError(name)


class MissingObjectError(CannotJudgeError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"git cannot read the object {name}.",
            "In a partial clone, `git fetch --refetch --no-filter` brings it; otherwise try `git fsck`.",
        )


def _close(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.communicate()
