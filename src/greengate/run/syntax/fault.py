"""What a syntax checker answers."""

from __future__ import annotations

from greengate.values import frozen


@frozen
class Fault:
    message: str
    line: int | None = None
    column: int | None = None


class UncheckableError(Exception):
    """Nothing on this machine can tell whether these files parse. The argument says why."""
