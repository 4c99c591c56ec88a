"""What the user has decided for one repository: grants and private settings."""

from __future__ import annotations

import json
from pathlib import Path

from greengate.model import Grant
from greengate.store import database, unconfirmed


def grants(common_dir: Path) -> dict[Grant, bool]:
    """Each grant that was allowed or denied. One that is absent has not been asked."""
    rows = database.read(
        "SELECT name, allowed FROM grants WHERE repository = ?", database.identity(common_dir)
    )
    return {Grant(name): bool(allowed) for name, allowed in rows}


def set_grant(common_dir: Path, grant: Grant, allowed: bool | None) -> None:
    """Allow or deny a grant; None has it asked again."""
    _set("grants", "name", (database.identity(common_dir), str(grant)), allowed)
    unconfirmed.confirm(common_dir, f"grant {grant}")


def settings(common_dir: Path) -> dict[str, object]:
    query = "SELECT key, value FROM settings WHERE repository = ? ORDER BY key"
    return {key: json.loads(value) for key, value in database.read(query, database.identity(common_dir))}


def set_setting(common_dir: Path, key: str, value: object) -> None:
    """Set a dotted key; None removes it."""
    _set(
        "settings", "key", (database.identity(common_dir), key), None if value is None else json.dumps(value)
    )
    unconfirmed.confirm(common_dir, f"setting {key}")


def _set(table: str, column: str, key: tuple[bytes, str], value: object) -> None:
    if value is None:
        database.write(
            lambda db: db.execute(f"DELETE FROM {table} WHERE repository = ? AND {column} = ?", key)
        )
    else:
        database.write(lambda db: db.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", (*key, value)))
