"""Writing a file in the user's repository, so that a kill or a power cut leaves it whole and nothing beside it."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from greengate import system
from greengate.store import places


def replace(path: Path, data: bytes) -> None:
    """The caller holds a lock, so a draft can have a fixed name, and one that a kill left is used up."""
    real = Path(os.path.realpath(path))
    try:
        _through(_own_folder(path) / "draft", real, data)
    except OSError:  # Our folder is on another file system.
        _through(real.with_name(f".{real.name}.draft"), real, data)


def keep_copy(path: Path) -> Path:
    copy = _own_folder(path) / path.name
    places.write_atomically(copy, path.read_bytes())
    return copy


def _own_folder(path: Path) -> Path:
    return places.state("memory", places.folder_name(path.parent))


def _through(draft: Path, real: Path, data: bytes) -> None:
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb") as file:
            _make_like(real, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, real)
    finally:
        draft.unlink(missing_ok=True)


def _make_like(real: Path, draft: Path) -> None:
    """Give it the file's owner and mode; for a new file, its folder's owner."""
    status = (real if real.exists() else real.parent).stat()
    system.give_to_owner(draft, status)
    if stat.S_ISREG(status.st_mode):
        os.chmod(draft, stat.S_IMODE(status.st_mode))
