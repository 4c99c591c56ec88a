"""A repository's notes."""

from __future__ import annotations

import sqlite3
from dataclasses import astuple
from enum import StrEnum
from pathlib import Path

from greengate.store import database
from greengate.values import frozen


class Author(StrEnum):
    USER = "user"
    AGENT = "agent"


@frozen
class Note:
    id: str
    author: Author
    date: str
    text: str
    evidence: str = ""
    #: The paths that it names and that existed when it was written, a line each.
    paths: str = ""


def of(common_dir: Path) -> list[Note]:
    """The oldest first."""
    query = "SELECT id, author, date, text, evidence, paths FROM notes WHERE repository = ? ORDER BY rowid"
    return [
        Note(row[0], Author(row[1]), *row[2:]) for row in database.read(query, database.identity(common_dir))
    ]


def add(common_dir: Path, note: Note, most: int | None) -> bool:
    """Store it, in place of the one with its id. False if its author would then have more than `most`."""
    repository = database.identity(common_dir)

    def change(db: sqlite3.Connection) -> bool:
        query = "SELECT count(*) FROM notes WHERE repository = ? AND author = ? AND id != ?"
        if most is not None and db.execute(query, (repository, note.author, note.id)).fetchone()[0] >= most:
            return False
        db.execute("REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?, ?)", (repository, *astuple(note)))
        return True

    return database.write(change)


def remove(common_dir: Path, ids: list[str]) -> None:
    rows = [(database.identity(common_dir), each) for each in ids]
    database.write(lambda db: db.executemany("DELETE FROM notes WHERE repository = ? AND id = ?", rows))
