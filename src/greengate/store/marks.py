"""Things that have happened in a repository, and when."""

from __future__ import annotations

import time
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from greengate.errors import GreengateError
from greengate.store import database


class Mark(StrEnum):
    #: The gate first ran one of its checks.
    RAN = "ran"
    #: The user last asked for the checks that were out of order to be tried again.
    REFRESHED = "refreshed"
    #: The user last accepted what an agent left for review.
    ACCEPTED = "accepted"


def time_of(common_dir: Path, mark: Mark) -> int:
    """In nanoseconds; 0 if it never happened."""
    query = "SELECT at_ns FROM marks WHERE repository = ? AND name = ?"
    rows = database.read(query, database.identity(common_dir), str(mark))
    return int(rows[0][0]) if rows else 0


def put(common_dir: Path, mark: Mark) -> None:
    row = (database.identity(common_dir), str(mark), time.time_ns())
    database.write(lambda db: db.execute("REPLACE INTO marks VALUES (?, ?, ?)", row))


def note_run(common_dir: Path) -> None:
    with suppress(GreengateError):  # A verdict never depends on it.
        if not time_of(common_dir, Mark.RAN):
            put(common_dir, Mark.RAN)
