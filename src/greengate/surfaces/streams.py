"""What is at the other end of an output stream."""

from __future__ import annotations

import os
from typing import TextIO


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return not os.environ.get("NO_COLOR") and (
        is_terminal(stream) or os.environ.get("FORCE_COLOR", "0") not in ("", "0")
    )
