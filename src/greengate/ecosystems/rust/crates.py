"""A Cargo workspace's crates, and which depend on which, from their manifests."""

from __future__ import annotations

import tomllib
from typing import Any

from greengate.globs import is_under, join, parent
from greengate.model import Files
from greengate.text import decode
from greengate.values import frozen


@frozen
class Crate:
    name: str
    dir: str
    #: The names of the packages that it depends on in any way.
    needs: frozenset[str]
    manifest: dict[str, Any]


def manifest(files: Files, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(files.read(path) or b""))
    except (ValueError, RecursionError):
        return {}


def crates(files: Files, folder: str) -> list[Crate]:
    manifests = {
        parent(path): manifest(files, path)
        for path in files.paths
        if path.rpartition("/")[2] == "Cargo.toml" and is_under(path, folder)
    }
    shared = _renames(_table(manifests.get(folder)).get("workspace"))
    return [
        Crate(data["package"]["name"], place, frozenset(shared.get(n, n) for n in _needs(data)), data)
        for place, data in manifests.items()
        if isinstance(_table(data.get("package")).get("name"), str)
    ]


def workspace_list(files: Files, folder: str, key: str) -> list[str]:
    value = _table(manifest(files, join(folder, "Cargo.toml")).get("workspace")).get(key)
    return list(map(str, value)) if isinstance(value, list) else []


def with_dependants(names: set[str], known: list[Crate]) -> set[str]:
    while more := {crate.name for crate in known if crate.needs & names} - names:
        names = names | more
    return names


def _needs(data: dict[str, Any]) -> list[str]:
    tables = (data, *_table(data.get("target")).values())
    return [name for table in tables for name in _renames(table).values()]


def _renames(table: object) -> dict[str, str]:
    """Each dependency's package, by the name that the manifest gives it."""
    return {
        key: str(_table(value).get("package", key))
        for kind, entries in _table(table).items()
        if kind.endswith("dependencies")
        for key, value in _table(entries).items()
    }


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
