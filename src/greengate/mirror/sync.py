"""Bringing a folder of a mirror up to date, at the cost of what differs."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from pathlib import Path

from greengate import system
from greengate.mirror.folder import Folder
from greengate.store import cache
from greengate.values import field, frozen

#: Size, change time and inode. Any write or chmod sets the change time, and no program can put it back.
_Stamp = tuple[int, int, int]


@frozen
class Receipt:
    """What the last sync of a folder left there."""

    #: For each file: the version that was asked for, and its stamp once it was written.
    files: Mapping[str, tuple[Hashable, _Stamp]] = field(default_factory=dict)
    #: The modification time that the newest files were given, in nanoseconds.
    written_ns: int = 0


def sync(
    slot: Folder,
    top: Path,
    wanted: Mapping[str, Hashable],
    put: Callable[[str, str, int], None],
    *,
    folders: Collection[str] = (),
    is_kept: Callable[[str], bool] = lambda _path: False,
) -> int:
    """Make `top` hold the wanted files and folders, and nothing else but what `is_kept`. Returns their size.

    `wanted` gives each file's path and version. `put` is told the path, the absolute path and the modification
    time of each file that is missing, is of another version, or was touched since it was written.
    """
    record = slot.root / "receipts" / cache.digest(os.path.relpath(top, slot.root))
    earlier = cache.load_file(record, Receipt) or Receipt()
    needed = _with_parents(wanted, folders)
    slot.make(top)
    prefix = f"{top}{os.sep}"
    files: dict[str, tuple[Hashable, _Stamp]] = {}
    pending, present = [""], set()
    while pending:
        parent = pending.pop()
        for entry in list(os.scandir(prefix + parent)):
            path, status = parent + entry.name, entry.stat(follow_symlinks=False)
            if path in wanted:
                if (noted := earlier.files.get(path)) == (wanted[path], _stamp(status)):
                    files[path] = noted
            elif path in needed:
                if status.st_mode & 0o700 != 0o700 or not system.is_real_folder(status):
                    slot.make(entry.path)
                present.add(path)
                pending.append(path + "/")
            elif not is_kept(path):
                slot.remove(entry.path)
    for path in sorted(needed - present):
        slot.make(prefix + path)
    # Caches that compare sizes and whole seconds, as compiled Python does, must see each version as another.
    written_ns = max(time.time_ns(), (earlier.written_ns // 10**9 + 1) * 10**9)
    outdated = [path for path in wanted if path not in files] if len(files) < len(wanted) else []
    for path in outdated:
        slot.remove(prefix + path)
        put(path, prefix + path, written_ns)
        with suppress(FileNotFoundError):  # `put` found nothing to write.
            files[path] = wanted[path], _stamp(os.lstat(prefix + path))
    if outdated or len(files) != len(earlier.files):
        slot.write(record, cache.packed(Receipt(files, written_ns)))
    return sum(stamp[0] for _, stamp in files.values())


def _stamp(status: os.stat_result) -> _Stamp:
    # Windows has no change time, and lists a folder without inodes.
    return (
        (status.st_size, status.st_mtime_ns, 0)
        if system.WINDOWS
        else (status.st_size, status.st_ctime_ns, status.st_ino)
    )


def _with_parents(files: Collection[str], folders: Collection[str]) -> set[str]:
    needed: set[str] = set()
    for folder in {*folders, *(path.rpartition("/")[0] for path in files)}:
        while folder and folder not in needed:
            needed.add(folder)
            folder = folder.rpartition("/")[0]
    return needed
