"""The extension and its skills as the wheel holds them, and the copy that pi loads."""

from __future__ import annotations

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from greengate.commands.files import changing
from greengate.errors import GreengateError
from greengate.store import places

SOURCE = Path(__file__).parent / "package"
SKILL = SOURCE / "skills/greengate/SKILL.md"
#: Only an installed copy has it. It names the command that made the copy.
LAUNCHER = "launcher.json"


def copy_to(folder: Path) -> None:
    _write(folder, {**_files(), LAUNCHER: json.dumps({"command": own_command()}).encode()})


def bring_up_to_date(folder: Path) -> bool:
    """After an upgrade, renew the installed copy. False if there was nothing to do, or nothing could be done."""
    with suppress(GreengateError, OSError):
        if (folder / LAUNCHER).exists():
            stale = {
                name: data
                for name, data in _files().items()
                if not (folder / name).exists() or (folder / name).read_bytes() != data
            }
            _write(folder, stale)
            return bool(stale)
    return False


def own_command() -> str:
    """This program. A link to it is kept as it is: that is the name which outlasts an upgrade."""
    return os.path.abspath(sys.argv[0]) if Path(sys.argv[0]).stem == "greengate" else "greengate"


def _files() -> dict[str, bytes]:
    return {
        path.relative_to(SOURCE).as_posix(): path.read_bytes() for path in SOURCE.rglob("*") if path.is_file()
    }


def _write(folder: Path, files: dict[str, bytes]) -> None:
    with changing(folder):
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            places.write_atomically(folder / name, data, 0o644)


def too_old(version: str) -> str | None:
    """Why this version of pi cannot send an agent back, if it cannot."""
    found = re.search(r"(\d+)\.(\d+)", version)
    if found and (int(found[1]), int(found[2])) < (0, 87):
        return f"greengate needs pi 0.87 or newer, and this is {version.strip()}. Update pi."
    return None
