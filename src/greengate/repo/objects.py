"""Reading git's objects."""

from __future__ import annotations

import hashlib
import subprocess
import threading
import weakref
from functools import cached_property

from greengate.errors import CannotJudgeError
from greengate.repo.git import Git


class Objects:
    """Reads objects through one long-lived git process."""

    def __init__(self, git: Git, object_format: str) -> None:
        self.git = git
        self.id_size = hashlib.new(object_format).digest_size
        self._lock = threading.Lock()

    @cached_property
    def _process(self) -> subprocess.Popen[bytes]:
        process = self.git.start("cat-file", "--batch", stderr=subprocess.DEVNULL)
        weakref.finalize(self, _close, process)
        return process

    @cached_property
    def _sizes(self) -> subprocess.Popen[bytes]:
        process = self.git.start("cat-file", "--batch-check=%(objectsize)", stderr=subprocess.DEVNULL)
        weakref.finalize(self, _close, process)
        return process

    def size(self, name: str) -> int:
        with self._lock:
            ask, answer = self._sizes.stdin, self._sizes.stdout
            assert ask
            assert answer
            try:
                ask.write(f"{name}\n".encode())
                ask.flush()
                return int(answer.readline())
            except (OSError, ValueError):
                raise MissingObjectError(name) from None

    def read(self, name: str) -> bytes:
        with self._lock:
            ask, answer = self._process.stdin, self._process.stdout
            assert ask
            assert answer
            try:
                ask.write(f"{name}\n".encode())
                ask.flush()
                size = int(answer.readline().split()[2])
                data = answer.read(size + 1)
            except (OSError, IndexError):
                size, data = 0, b""
        if len(data) != size + 1:
            raise MissingObjectError(name)
        return data[:-1]


class MissingObjectError(CannotJudgeError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"git cannot read the object {name}.",
            "In a partial clone, `git fetch --refetch --no-filter` brings it; otherwise try `git fsck`.",
        )


def _close(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.communicate()
