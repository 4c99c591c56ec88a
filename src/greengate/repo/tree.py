"""The files of a git tree, read without laying them out."""

from __future__ import annotations

import hashlib
import os
import subprocess
import threading
import weakref
from collections.abc import Collection, Mapping
from functools import cached_property

from greengate import globs
from greengate.errors import CannotJudgeError
from greengate.repo.git import Git

LINK, SUBMODULE = "120000", "160000"
_FILE = "100"
_MOST_LINKS = 8


class Objects:
    """Reads objects through one long-lived git process."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._lock = threading.Lock()

    @cached_property
    def _process(self) -> subprocess.Popen[bytes]:
        process = self.git.start("cat-file", "--batch", stderr=subprocess.DEVNULL)
        weakref.finalize(self, _close, process)
        return process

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


class Tree:
    def __init__(self, objects: Objects, tree_id: str, absent: Collection[str] = ()) -> None:
        self.id = tree_id
        self._objects = objects
        #: What a sparse checkout leaves out.
        self._absent = absent

    @cached_property
    def entries(self) -> Mapping[str, str]:
        """`MODE TYPE ID` for each path."""
        records = self._objects.git.records("ls-tree", "-rz", "--full-tree", self.id)
        entries = {path: entry for entry, _, path in (record.partition("\t") for record in records)}
        for path in self._absent:
            entries.pop(path, None)
        return entries

    @property
    def paths(self) -> Collection[str]:
        return self.entries.keys()

    @property
    def layout_digest(self) -> str:
        """Changes with the names of the files, and not with their content."""
        return hashlib.sha256(os.fsencode("\0".join(self.entries))).hexdigest()

    def object_id(self, path: str) -> str:
        return self.entries[path].rpartition(" ")[2]

    def with_mode(self, mode: str) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.startswith(mode)]

    def link_target(self, path: str) -> str:
        return os.fsdecode(self._objects.read(self.object_id(path)))

    def is_file(self, path: str) -> bool:
        return self.entries.get(path, "").startswith(_FILE)

    def is_link(self, path: str) -> bool:
        return self.entries.get(path, "").startswith(LINK)

    def resolve(self, path: str) -> str:
        """Where a link leads, if the path is one."""
        for _ in range(_MOST_LINKS):
            if not self.is_link(path):
                break
            path = globs.join(globs.parent(path), self.link_target(path))
        return path

    def read(self, path: str) -> bytes | None:
        path = self.resolve(path)
        return self._objects.read(self.object_id(path)) if self.is_file(path) else None
