"""Writing a file of the user's, so that a kill or a power cut leaves it whole and nothing beside it."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from greengate import system
from greengate.errors import GreengateError
from greengate.store import places


def replace(path: Path, data: bytes) -> None:
    """It is written through a link, and keeps its owner and mode."""
    real = Path(os.path.realpath(path))
    try:
        _through(places.scratch_name(places.cache("drafts")), real, data)
    except (OSError, GreengateError):
        # The cache is on another file system. With a fixed name, a draft that a kill left is used up.
        _through(real.with_name(f".{real.name}.draft"), real, data)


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
