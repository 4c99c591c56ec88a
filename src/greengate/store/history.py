"""What has happened in each repository, as labels and counts.

It has a file of its own, written without waiting for the disk: a commit must not wait, and a power cut that
damages it must not cost the notes.
"""

from __future__ import annotations

import json
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from greengate.errors import GreengateError
from greengate.store import database

FILE = database.File(
    "history.db",
    (
        (
            "CREATE TABLE events (repository BLOB, at INTEGER NOT NULL, kind TEXT NOT NULL, facts TEXT NOT NULL)",
            "CREATE INDEX events_of ON events (repository)",
        ),
    ),
    holds="The history starts",
    patience_seconds=2,
    durable=False,
)
#: Of one repository. Past it the oldest events go.
MOST_BYTES = 256 * 1024
_TRIM_EVERY = 50


class Event(NamedTuple):
    at: int
    kind: str
    facts: dict[str, Any]


def record(common_dir: Path, kind: str, **facts: object) -> None:
    """Never fails: nothing depends on it."""
    given = json.dumps({name: value for name, value in facts.items() if value}, separators=(",", ":"))
    repository = database.identity(common_dir)

    def change(db: sqlite3.Connection) -> None:
        row = db.execute(
            "INSERT INTO events VALUES (?, ?, ?, ?)", (repository, int(time.time()), kind, given)
        )
        if (row.lastrowid or 0) % _TRIM_EVERY == 0:
            _trim(db, repository)

    with suppress(GreengateError, sqlite3.Error, OSError):
        database.write(change, FILE)


def of(common_dir: Path) -> list[Event]:
    """The oldest first."""
    query = "SELECT at, kind, facts FROM events WHERE repository = ? ORDER BY rowid"
    rows = database.read(query, database.identity(common_dir), file=FILE)
    return [Event(at, kind, json.loads(facts)) for at, kind, facts in rows]


def last_visits() -> dict[bytes, int]:
    return dict(database.read("SELECT repository, max(at) FROM events GROUP BY repository", file=FILE))


def trim(repository: bytes) -> None:
    database.write(lambda db: _trim(db, repository), FILE)


def forget(repository: bytes) -> None:
    database.write(lambda db: db.execute("DELETE FROM events WHERE repository = ?", (repository,)), FILE)


def _trim(db: sqlite3.Connection, repository: bytes) -> None:
    db.execute(
        "DELETE FROM events WHERE rowid IN (SELECT id FROM (SELECT rowid AS id, "
        "sum(length(facts) + length(repository) + 16) OVER (ORDER BY rowid DESC) AS newer "
        "FROM events WHERE repository = ?) WHERE newer > ?)",
        (repository, MOST_BYTES),
    )
