"""A tree's paths. A small change looks at few of them, so they are listed only when they must be."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, ItemsView, Iterator, Mapping
from functools import cached_property

from greengate.repo.objects import Objects

#: After this many folders, one listing of the whole tree is quicker.
_MOST_FOLDERS = 200
_FOLDER = "40000"


class Entries(Mapping[str, str]):
    """`MODE ID` for each file, link and submodule, in git's order."""

    def __init__(self, objects: Objects, tree_id: str, absent: Collection[str]) -> None:
        self._objects = objects
        self._id = tree_id
        self._absent = absent
        self._folders: dict[str, Mapping[str, str]] = {}

    @cached_property
    def _listing(self) -> dict[str, str]:
        records = self._objects.git.records("ls-tree", "-rz", "--full-tree", self._id)
        split = (record.partition("\t") for record in records)
        listing = {path: head[:6] + head[head.rindex(" ") :] for head, _, path in split}
        for path in self._absent:
            listing.pop(path, None)
        return listing

    def folder(self, folder: str) -> Mapping[str, str]:
        if folder not in self._folders:
            above, _, name = folder.rpartition("/")
            mode, _, tree_id = (
                self.folder(above).get(name, "").partition(" ")
                if folder
                else (_FOLDER, "", f"{self._id}^{{tree}}")
            )
            data = self._objects.read(tree_id) if mode == _FOLDER else b""
            found = re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % self._objects.id_size, data)
            self._folders[folder] = {
                os.fsdecode(name): f"{mode.decode()} {key.hex()}" for mode, name, key in found
            }
        return self._folders[folder]

    def is_folder(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return self.folder(folder).get(name, "").startswith(f"{_FOLDER} ")

    def __getitem__(self, path: str) -> str:
        if "_listing" in self.__dict__ or len(self._folders) > _MOST_FOLDERS or not isinstance(path, str):
            return self._listing[path]
        folder, _, name = path.rpartition("/")
        entry = self.folder(folder)[name]
        if entry.startswith(f"{_FOLDER} ") or path in self._absent or path.startswith("/"):
            raise KeyError(path)
        return entry

    def __iter__(self) -> Iterator[str]:
        return iter(self._listing)

    def __bool__(self) -> bool:
        return bool(self.folder(""))

    def __len__(self) -> int:
        return len(self._listing)

    def items(self) -> ItemsView[str, str]:
        return self._listing.items()
