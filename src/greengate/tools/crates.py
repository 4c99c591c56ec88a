"""A Cargo workspace's crates, and which depend on which, from their manifests."""

from __future__ import annotations

import tomllib
from typing import Any

from greengate.globs import is_under, parent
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
    except tomllib.TOMLDecodeError:
        return {}


def crates(files: Files, folder: str) -> list[Crate]:
    manifests = {
        parent(path): manifest(files, path)
        for path in files.paths
        if path.rpartition("/")[2] == "Cargo.toml" and is_under(path, folder)
    }
    shared = _renames(manifests.get(folder, {}).get("workspace", {}))
    return [
        Crate(data["package"]["name"], place, frozenset(shared.get(n, n) for n in _needs(data)), data)
        for place, data in manifests.items()
        if "name" in data.get("package", {})
    ]


def with_dependants(names: set[str], known: list[Crate]) -> set[str]:
    while more := {crate.name for crate in known if crate.needs & names} - names:
        names = names | more
    return names


def _needs(data: dict[str, Any]) -> list[str]:
    return [name for table in (data, *data.get("target", {}).values()) for name in _renames(table).values()]


def _renames(table: dict[str, Any]) -> dict[str, str]:
    """Each dependency's package, by the name that the manifest gives it."""
    return {
        key: value.get("package", key) if isinstance(value, dict) else key
        for kind, entries in table.items()
        if kind.endswith("dependencies")
        for key, value in entries.items()
    }
