"""Keeping the cache and the state within its bounds."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from greengate import system
from greengate.errors import GreengateError
from greengate.store import cache, places, storage

_HOUR, _DAY = 3600, 86400
#: For each section: the most bytes that it holds, and how long an unused entry lives.
SECTIONS = {
    "results": (256 * 1024 * 1024, 30 * _DAY),
    "detection": (32 * 1024 * 1024, 30 * _DAY),
    "memos": (16 * 1024 * 1024, 30 * _DAY),
    "sessions": (16 * 1024 * 1024, 7 * _DAY),
    "drafts": (256 * 1024 * 1024, _DAY),
    "logs": (256 * 1024 * 1024, 7 * _DAY),
}
#: How long a snapshot's objects live, and the mirrors of a work tree that is no longer checked.
SNAPSHOT_LIFE, MIRROR_LIFE = 3 * _DAY, 14 * _DAY
#: The most bytes in one work tree's snapshots, and in all mirrors together.
SNAPSHOTS_ROOM, MIRRORS_ROOM = 1 << 30, 20 << 30
#: Installed environments lie among the mirrors, under names that start with this, and share their room.
ENVIRONMENT_PREFIX = "env-"


def prune_when_due() -> None:
    marker = places.cache_root() / "pruned"
    with suppress(OSError, GreengateError):
        due = marker.exists() and _age(marker) > _HOUR
        if due or not marker.exists():
            marker.touch()
        if due:
            prune()


def prune() -> None:
    for section, (room, life) in SECTIONS.items():
        _trim(places.cache_root().glob(f"{section}/*"), room, life)
    for folder in places.cache_root().glob("repos/*"):
        with suppress(OSError):  # Another run may be pruning too.
            _prune_work_tree(folder)
    with suppress(OSError):
        _trim_mirrors()
    storage.prune_state()


def _age(path: Path) -> float:
    return time.time() - path.lstat().st_mtime


def _trim(files: Iterable[Path], room: int, life: float) -> None:
    """Keep the most recently used files that fit."""
    with suppress(OSError):
        for age, size, path in sorted((_age(path), path.lstat().st_size, path) for path in files):
            room -= size
            if room < 0 or age > life:
                path.unlink()


def _trim_mirrors() -> None:
    """Keep the most recently used mirrors that fit, and any that is in use."""
    room = MIRRORS_ROOM
    for record in sorted(places.cache_root().glob("repos/*/checkouts/*/size"), key=_age):
        room -= cache.load_file(record, int) or 0
        if room < 0 or (record.parent.name.startswith(ENVIRONMENT_PREFIX) and _age(record) > MIRROR_LIFE):
            from filelock import FileLock, Timeout

            with suppress(Timeout), FileLock(f"{record.parent}.lock", timeout=0):
                system.remove_tree(record.parent)


def _prune_work_tree(folder: Path) -> None:
    record = folder / "root"
    if _age(record) > MIRROR_LIFE or (_age(record) > _HOUR and not os.path.isdir(record.read_bytes())):
        system.remove_tree(folder)
        return
    _trim(folder.glob("objects/??/*"), SNAPSHOTS_ROOM, SNAPSHOT_LIFE)
    system.remove_tree(folder / "mirrors")  # Those of version 0.1, which held hard links.
    for leftover in (*folder.glob("tmp-*"), *folder.glob("tools/tmp-*")):
        if time.time() - leftover.lstat().st_ctime > _DAY:
            system.remove_tree(leftover) if leftover.is_dir() else leftover.unlink()
