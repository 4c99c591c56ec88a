"""A repository's notes."""

from __future__ import annotations

import sqlite3
from dataclasses import astuple
from enum import StrEnum
from pathlib import Path

from greengate.store import cache, database
from greengate.values import frozen, replace

#: An id is longer where another note has that one.
_ID_LENGTH = 6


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


def add(common_dir: Path, note: Note, most: int | None) -> Note | None:
    """Give it an id and store it, in place of one that says the same. None if its author has `most` others."""
    repository, meaning = database.identity(common_dir), (str(note.author), note.text.casefold())
    digest = cache.digest(*meaning)

    def change(db: sqlite3.Connection) -> Note | None:
        rows = db.execute("SELECT id, author, text FROM notes WHERE repository = ?", (repository,))
        held = {(author, text.casefold()): key for key, author, text in rows}
        others = {key: author for (author, text), key in held.items() if (author, text) != meaning}
        if most is not None and [*others.values()].count(note.author) >= most:
            return None
        free = next(digest[:size] for size in range(_ID_LENGTH, len(digest)) if digest[:size] not in others)
        named = replace(note, id=held.get(meaning, free))
        db.execute("REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?, ?)", (repository, *astuple(named)))
        return named

    return database.write(change)


def remove(common_dir: Path, ids: list[str]) -> None:
    rows = [(database.identity(common_dir), each) for each in ids]
    database.write(lambda db: db.executemany("DELETE FROM notes WHERE repository = ? AND id = ?", rows))
