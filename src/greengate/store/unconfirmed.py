"""Grants and private settings that changed during an agent's turn, until the user confirms them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from greengate.store import places


def read(common_dir: Path) -> dict[str, tuple[object, object]]:
    """Each one's value before the change, and after it. None stands for one that is not set."""
    try:
        return {
            key: (before, after)
            for key, (before, after) in json.loads(_path(common_dir).read_bytes()).items()
        }
    except (OSError, ValueError):
        return {}


def add(common_dir: Path, changes: Mapping[str, tuple[object, object]]) -> None:
    if changes:
        places.state("unconfirmed")
        places.write_atomically(_path(common_dir), json.dumps(read(common_dir) | {**changes}).encode())


def confirm(common_dir: Path, key: str | None = None) -> None:
    """Let one change take effect, or all."""
    held = read(common_dir)
    if held and (key is None or key in held):
        rest = {name: values for name, values in held.items() if key not in (None, name)}
        places.write_atomically(_path(common_dir), json.dumps(rest).encode())


def _path(common_dir: Path) -> Path:
    return places.state_root() / "unconfirmed" / f"{places.folder_name(common_dir)}.json"
