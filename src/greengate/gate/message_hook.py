"""Saving a commit the start of a second greengate, where nothing checks its message."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from greengate.store import places


def no_message_checks_file() -> Path:
    """The commit-msg hook does not start greengate if this file names its commit."""
    return places.cache_root() / "no-message-checks"


def tell(root: Path, *, has_checks: bool) -> None:
    with suppress(OSError):
        if has_checks:
            no_message_checks_file().unlink(missing_ok=True)
        else:
            no_message_checks_file().write_bytes(os.fsencode(f"{os.getppid()} {root}\n"))
