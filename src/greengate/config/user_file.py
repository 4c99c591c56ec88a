"""Editing the user's own `config.toml`, with their comments and layout kept."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import tomlkit

from greengate.config.layers import key_path
from greengate.errors import GreengateError
from greengate.text import decode


def edited(content: bytes, key: str, value: object) -> bytes:
    """The file with this dotted key set, or with None removed."""
    document = tomlkit.parse(decode(content))
    *tables, last = key_path(key)
    table: Any = document
    if tables[:1] == ["checks"]:
        entries = document.setdefault("checks", tomlkit.aot())
        if not isinstance(entries, list) or not all(isinstance(entry, Mapping) for entry in entries):
            raise _in_the_way("checks", "list of tables")
        if not any(entry.get("id") == tables[1] for entry in entries):
            entries.append({"id": tables[1]})
        table = next(entry for entry in entries if entry.get("id") == tables[1])
        if value is None and set(table) <= {"id", last}:
            entries.remove(table)
        if not entries:
            del document["checks"]
    else:
        for name in tables:
            table = table.setdefault(name, {}) if value is not None else table.get(name, {})
            if not isinstance(table, dict):
                raise _in_the_way(name, "table")
    if value is None:
        table.pop(last, None)
    else:
        table[last] = value
    text = tomlkit.dumps(document)
    return (text.replace("\n", "\r\n") if b"\r\n" in content else text).encode()


def _in_the_way(name: str, wanted: str) -> GreengateError:
    return GreengateError(
        f"In your config.toml, `{name}` is not a {wanted}.",
        f"Correct the key, or run `greengate config unset --user {name}` first.",
    )
