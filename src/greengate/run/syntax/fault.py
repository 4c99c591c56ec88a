"""What a syntax checker answers."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    message: str
    line: int | None = None
    column: int | None = None


class UncheckableError(Exception):
    """Nothing on this machine can tell whether these files parse. The argument says why."""
