"""With `GREENGATE_DEBUG=1`, a line of JSON for each step, among the logs."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from greengate.errors import GreengateError
from greengate.store import places


@contextmanager
def span(event: str, **labels: str) -> Iterator[None]:
    """Record how long the block took. Labels name things, and hold no content: they are not redacted."""
    began = time.time()
    try:
        yield
    finally:
        if os.environ.get("GREENGATE_DEBUG", "0") not in ("", "0"):
            import json

            line = json.dumps({"event": event, **labels, "at": began, "seconds": time.time() - began})
            with suppress(GreengateError, OSError):
                path = places.cache("logs") / f"trace-{os.getpid()}.jsonl"
                with open(path, "a", encoding="ascii") as file:
                    file.write(f"{line}\n")
