"""The state's one SQLite file: versioned, shared by processes, and never deleted."""

from __future__ import annotations

import os
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from greengate.errors import GreengateError
from greengate.store import places

T = TypeVar("T")

#: Entry N holds the statements that take format N to N + 1. A released entry never changes.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE settings (repository BLOB, key TEXT, value TEXT NOT NULL, PRIMARY KEY (repository, key))",
        "CREATE TABLE grants (repository BLOB, name TEXT, allowed INTEGER NOT NULL, PRIMARY KEY (repository, name))",
        "CREATE TABLE marks (repository BLOB, name TEXT, at_ns INTEGER NOT NULL, PRIMARY KEY (repository, name))",
    ),
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_PATIENCE_SECONDS = 30


def path() -> Path:
    return places.state_root() / "state.db"


def identity(common_dir: Path) -> bytes:
    """A repository's key in every table. Its linked worktrees share it."""
    return os.fsencode(common_dir)


def read(query: str, *values: object) -> list[Any]:
    if not path().exists():
        return []
    return _using(lambda connection: connection.execute(query, values).fetchall())


def write(change: Callable[[sqlite3.Connection], T]) -> T:
    """Make a change in one transaction, which no other process can interleave."""

    def transaction(connection: sqlite3.Connection) -> T:
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            return change(connection)

    return _using(transaction)


def _using(action: Callable[[sqlite3.Connection], T], *, may_start_anew: bool = True) -> T:
    file = places.state() / path().name
    opened = None
    try:
        if not file.exists():
            file.touch(0o600)
        opened = file.stat().st_ino
        with closing(sqlite3.connect(file, timeout=_PATIENCE_SECONDS, isolation_level=None)) as connection:
            _migrate(connection)
            return action(connection)
    except OSError as error:
        raise places.unwritable(file.parent, error) from None
    except sqlite3.DatabaseError as error:
        if may_start_anew and getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            _set_aside(file, opened)
            return _using(action, may_start_anew=False)
        if isinstance(error, sqlite3.OperationalError):
            raise places.unwritable(file.parent, OSError(str(error))) from None
        raise


def _migrate(connection: sqlite3.Connection) -> None:
    if _version(connection) == len(MIGRATIONS):
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for statements in MIGRATIONS[_version(connection) :]:  # Another process may have gone first.
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise GreengateError(
            f"{path()} was written by a newer greengate (format {version}; this one knows {len(MIGRATIONS)}).",
            "Upgrade greengate. The file was left as it is.",
        )
    return version


def _set_aside(file: Path, inode: int | None) -> None:
    aside = file.with_name(f"{file.name}.damaged-{time.time_ns()}")
    with suppress(FileNotFoundError):
        if file.stat().st_ino == inode:  # Else another process has replaced it already.
            file.rename(aside)
            notice = f"greengate: its state was damaged and is set aside as {aside}."
            print(notice, "Grants, private settings and notes start anew.", file=sys.stderr)
