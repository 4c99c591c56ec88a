"""All that is kept: its size, and forgetting a repository."""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from greengate import system
from greengate.store import database, history, places, unconfirmed

_UNVISITED_LIFE = 120 * 86400
#: What the user wrote is never pruned: an unmounted disk is not a deleted project.
_WRITTEN, _DECIDED = ("notes", "settings"), ("grants", "marks")


def sizes() -> dict[Path, int]:
    """Bytes in each file and folder at the top of the state and the cache."""
    tops = [
        path for root in (places.state_root(), places.cache_root()) for path in sorted(root.glob("[!.]*"))
    ]
    return {path: size for path in tops if (size := _size(path))}


def forget(common_dir: Path, root: Path) -> None:
    """Stored results do not say which repository they are of, so all of them go."""
    _drop(database.identity(common_dir), (*_WRITTEN, *_DECIDED))
    unconfirmed.confirm(common_dir)
    name = places.folder_name(root)
    cached = (places.cache_root() / each for each in (f"repos/{name}", "results", "detection"))
    for folder in (*cached, places.state_root() / "memory" / name):
        if folder.exists():
            system.remove_tree(folder)


def prune_state() -> None:
    """Drop what is known of a repository that is gone, and the history of one that was long not visited."""
    written, visits = _repositories(_WRITTEN), history.last_visits()
    for repository in (_repositories(_DECIDED) | set(visits)) - written:
        if not os.path.isdir(repository):
            _drop(repository, _DECIDED)
    for repository, visited in visits.items():
        (history.forget if time.time() - visited > _UNVISITED_LIFE else history.trim)(repository)


def _repositories(tables: tuple[str, ...]) -> set[bytes]:
    return {row[0] for table in tables for row in database.read(f"SELECT DISTINCT repository FROM {table}")}


def _drop(repository: bytes, tables: tuple[str, ...]) -> None:
    def change(db: sqlite3.Connection) -> None:
        db.execute("PRAGMA secure_delete = ON")
        for table in tables:
            db.execute(f"DELETE FROM {table} WHERE repository = ?", (repository,))

    database.write(change)
    history.forget(repository)


def _size(path: Path) -> int:
    total = 0
    inner = (os.path.join(parent, name) for parent, _, names in os.walk(path) for name in names)
    for file in inner if path.is_dir() else [str(path)]:
        with suppress(OSError):
            total += os.lstat(file).st_size
    return total
