"""The state's SQLite files: versioned, shared by processes, and never deleted."""

from __future__ import annotations

import os
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from greengate.errors import GreengateError
from greengate.store import places

T = TypeVar("T")

#: Entry N holds the statements that take format N to N + 1. A released entry never changes.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE settings (repository BLOB, key TEXT, value TEXT NOT NULL, PRIMARY KEY (repository, key))",
        "CREATE TABLE grants (repository BLOB, name TEXT, allowed INTEGER NOT NULL, PRIMARY KEY (repository, name))",
        "CREATE TABLE marks (repository BLOB, name TEXT, at_ns INTEGER NOT NULL, PRIMARY KEY (repository, name))",
        "CREATE TABLE notes (repository BLOB, id TEXT, author TEXT NOT NULL, date TEXT NOT NULL, text TEXT NOT NULL, "
        "evidence TEXT NOT NULL, paths TEXT NOT NULL, PRIMARY KEY (repository, id))",
    ),
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class File(NamedTuple):
    name: str
    migrations: tuple[tuple[str, ...], ...]
    #: What is lost with it, as the start of a sentence that ends in "anew".
    holds: str
    patience_seconds: float = 30
    #: False where a write does not wait for the disk.
    durable: bool = True


_STATE = File("state.db", MIGRATIONS, "Grants, private settings and notes start")


def path(file: File = _STATE) -> Path:
    return places.state_root() / file.name


def damaged() -> list[Path]:
    """The state's files that were set aside."""
    return sorted(path().parent.glob(f"{path().name}.damaged-*"))


def identity(common_dir: Path) -> bytes:
    """A repository's key in every table. Its linked worktrees share it."""
    return os.fsencode(common_dir)


def read(query: str, *values: object, file: File = _STATE) -> list[Any]:
    if not path(file).exists():
        return []
    return _using(lambda connection: connection.execute(query, values).fetchall(), file)


def write(change: Callable[[sqlite3.Connection], T], file: File = _STATE) -> T:
    """Make a change in one transaction, which no other process can interleave."""

    def transaction(connection: sqlite3.Connection) -> T:
        connection.execute("BEGIN IMMEDIATE")
        with connection:
            return change(connection)

    return _using(transaction, file)


def _using(action: Callable[[sqlite3.Connection], T], kept: File, *, may_start_anew: bool = True) -> T:
    file = places.state() / kept.name
    opened = None
    try:
        if not file.exists():
            file.touch(0o600)
        opened = file.stat().st_ino
        with closing(
            sqlite3.connect(file, timeout=kept.patience_seconds, isolation_level=None)
        ) as connection:
            if not kept.durable:
                connection.execute("PRAGMA synchronous = OFF")
            _migrate(connection, kept)
            return action(connection)
    except OSError as error:
        raise places.unwritable(file.parent, error) from None
    except sqlite3.DatabaseError as error:
        if may_start_anew and getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            _set_aside(file, opened, kept.holds)
            return _using(action, kept, may_start_anew=False)
        if isinstance(error, sqlite3.OperationalError):
            raise places.unwritable(file.parent, OSError(str(error))) from None
        raise


def _migrate(connection: sqlite3.Connection, file: File) -> None:
    if _version(connection, file) == len(file.migrations):
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        version = _version(connection, file)  # Another process may have gone first.
        for statements in file.migrations[version:]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(file.migrations)}")


def _version(connection: sqlite3.Connection, file: File) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(file.migrations):
        raise GreengateError(
            f"{path(file)} was written by a newer greengate (format {version}; this one knows {len(file.migrations)}).",
            "Upgrade greengate. The file was left as it is.",
        )
    return version


def _set_aside(file: Path, inode: int | None, holds: str) -> None:
    aside = file.with_name(f"{file.name}.damaged-{time.time_ns()}")
    with suppress(FileNotFoundError):
        if file.stat().st_ino == inode:  # Else another process has replaced it already.
            file.rename(aside)
            notice = f"greengate: its state file was damaged, and was moved to {aside}."
            print(notice, f"{holds} anew.", file=sys.stderr)
