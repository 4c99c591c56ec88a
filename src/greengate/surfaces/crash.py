"""A bug of ours: its trace goes to a file, and the user is told where."""

from __future__ import annotations

import os
import traceback
from contextlib import suppress

from greengate import secrets
from greengate.errors import GreengateError
from greengate.store import places


def explained(error: Exception) -> str:
    trace = secrets.redact("".join(traceback.format_exception(error)))
    where = f"It could not write the trace, which ends:\n{trace.splitlines()[-1]}"
    with suppress(GreengateError, OSError):
        path = places.cache("logs") / f"crash-{os.urandom(4).hex()}.log"
        places.write_atomically(path, trace.encode(errors="backslashreplace"))
        where = f"Please report it with the trace in {path}."
    return f"this is a bug in greengate, and the change was not checked. {where}"
