"""The files of a git tree, read without laying them out."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import IO

from greengate import globs
from greengate.repo.conversion import Conversion
from greengate.repo.entries import Entries
from greengate.repo.objects import Objects
from greengate.store import cache

LINK, SUBMODULE, EXECUTABLE = "120000", "160000", "100755"
_FILE = "100"
_MOST_LINKS = 8
_MOST_FOLDERS = 500

#: What a digest takes from a path and its entry; None leaves the file out.
Extract = Callable[[str, str], str | None]


class Tree:
    def __init__(
        self, objects: Objects, conversion: Conversion, tree_id: str, absent: Collection[str] = ()
    ) -> None:
        """`absent` holds what a sparse checkout leaves out."""
        self.id = tree_id
        self.entries = Entries(objects, tree_id, absent)
        self._objects = objects
        self._conversion = conversion
        self._named: dict[str, list[str]] = {}
        self._identity = cache.digest(tree_id, sorted(absent))
        #: Other trees, each with the paths at which it differs.
        self.relatives: dict[Tree, Sequence[str]] = {}
        self._sums: dict[str, int] = {}

    @property
    def paths(self) -> Collection[str]:
        return self.entries

    def digest(self, name: str, extract: Extract) -> str:
        """Changes with whatever `extract` takes from the files. `name` must change whenever `extract` does.

        It is a sum over the files, so a relative's gives this tree's at the cost of their difference.
        """
        total = self._recall(name)
        if total is None:
            relatives = tuple(self.relatives)
            source = next((other for other in relatives if other._recall(name) is not None), None)
            total = source._sum_of(self, name, extract) if source else _sum(self.entries.items(), extract)
            self._remember(name, total)
            for other in () if source else relatives:  # The next edit will start from one of them again.
                other._remember(name, self._sum_of(other, name, extract))
        return f"{total:x}"

    def _sum_of(self, relative: Tree, name: str, extract: Extract) -> int:
        def part(tree: Tree) -> int:
            paths = self.relatives[relative]
            return _sum(((path, tree.entries[path]) for path in paths if path in tree.entries), extract)

        return self._sums[name] - part(self) + part(relative)

    def _recall(self, name: str) -> int | None:
        if name not in self._sums and (found := cache.load("memos", self._identity + name, int)) is not None:
            self._sums[name] = found
        return self._sums.get(name)

    def _remember(self, name: str, total: int) -> None:
        self._sums[name] = total
        cache.save("memos", self._identity + name, total)

    def object_id(self, path: str) -> str:
        return self.entries[path].rpartition(" ")[2]

    def with_mode(self, mode: str) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.startswith(mode)]

    def named(self, name: str) -> list[str]:
        """The files of this name, in any folder."""
        if name not in self._named:
            self._named[name] = [path for path in self.entries if f"/{path}".endswith(f"/{name}")]
        return self._named[name]

    def link_target(self, path: str) -> str:
        return os.fsdecode(self._objects.read(self.object_id(path)))

    def is_file(self, path: str) -> bool:
        return self.entries.get(path, "").startswith(_FILE)

    def is_folder(self, path: str) -> bool:
        return self.entries.is_folder(path)

    def has_room_for(self, path: str) -> bool:
        """False where it has this path, or has a file, link or submodule in place of one of its folders."""
        return not (self.is_folder(path) or any(each in self.entries for each in globs.ancestors(path)))

    def is_submodule(self, path: str) -> bool:
        return self.entries.get(path, "").startswith(SUBMODULE)

    def names_in(self, folder: str) -> list[str]:
        return list(self.entries.folder("" if folder == "." else folder))

    def folder_id(self, path: str) -> str:
        """Changes with anything below the folder."""
        above, _, name = path.rpartition("/")
        return self.entries.folder(above).get(name, "")

    def search(
        self, pattern: str, folders: Sequence[str], leaving_out: Sequence[str]
    ) -> list[tuple[str, str]]:
        """Each match of an extended regular expression in its text files, with the file's path."""
        wanted = [f":(literal){folder}" for folder in folders] if len(folders) < _MOST_FOLDERS else ["."]
        unwanted = [f":(exclude,glob)**/{name}" for name in leaving_out]
        shape = (
            "-zIoE",
            "--no-line-number",
            "--no-column",
            "--no-color",
            "--no-recurse-submodules",
            "--no-textconv",
        )
        done = self._objects.git.attempt("grep", *shape, "-e", pattern, self.id, "--", *wanted, *unwanted)
        return re.findall(rf"{self.id}:([^\0]*)\0(.*)\n", os.fsdecode(done.stdout))

    def is_link(self, path: str) -> bool:
        return self.entries.get(path, "").startswith(LINK)

    def resolve(self, path: str) -> str:
        """Where a link leads, if the path is one."""
        for _ in range(_MOST_LINKS):
            if not self.is_link(path):
                break
            path = globs.join(globs.parent(path), self.link_target(path))
        return path

    def size(self, path: str) -> int:
        path = self.resolve(path)
        return self._objects.size(self.object_id(path)) if self.is_file(path) else 0

    def read(self, path: str) -> bytes | None:
        """What the user's tools would read: a filtered file is decrypted, or has what the filter strips."""
        path = self.resolve(path)
        if not self.is_file(path):
            return None
        return (
            self._conversion.read(self, path)
            if self._conversion.is_filtered(self, path)
            else self.stored(path)
        )

    def open(self, path: str) -> AbstractContextManager[IO[bytes]]:
        """What git holds for a file, as a stream."""
        return self._objects.open(self.object_id(path))

    def stored(self, path: str) -> bytes:
        """What git holds for a file."""
        return self._objects.read(self.object_id(path))


def _sum(entries: Iterable[tuple[str, str]], extract: Extract) -> int:
    taken = filter(None, (extract(path, entry) for path, entry in entries))
    return sum(int.from_bytes(hashlib.sha256(os.fsencode(text)).digest()) for text in taken)
