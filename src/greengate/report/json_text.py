"""JSON that may be printed to a job's log."""

from __future__ import annotations

import json


def dumps(data: object, *, indent: int | None = None) -> str:
    """ASCII, with `##` written as an escape: it reads back the same, and no runner sees a command in it."""
    return json.dumps(data, indent=indent).replace("##", "#\\u0023") + "\n"
