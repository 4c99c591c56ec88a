"""The `greengate` command's first and last lines: every error is caught here, once."""

from __future__ import annotations

import io
import os
import signal
import sys
from contextlib import suppress

from greengate.errors import CancelledError, GreengateError

BUG, INTERRUPTED = 4, 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    sys.exit(_guarded(sys.argv[1:]))


def _guarded(arguments: list[str]) -> int:
    try:
        code = _dispatch(arguments)
        sys.stdout.flush()
    except GreengateError as error:
        print(f"greengate: {error}", file=sys.stderr)
        return error.exit_code
    except (KeyboardInterrupt, CancelledError):
        print("greengate: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # Whoever read the report has gone.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return INTERRUPTED
    except Exception as error:
        return _report_unexpected(error)
    return code


def _dispatch(arguments: list[str]) -> int:
    from greengate.surfaces.cli import main as cli

    return cli.invoke(arguments)


def _report_unexpected(error: Exception) -> int:
    import errno
    import traceback

    from greengate import secrets
    from greengate.store import places

    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES):
        print(f"greengate: {error.filename or 'a file'}: {error.strerror}.", file=sys.stderr)
        print("Free some space or mend its permissions, and run again.", file=sys.stderr)
        return GreengateError.exit_code
    trace = secrets.redact("".join(traceback.format_exception(error)))
    where = f"It could not write the trace, which ends:\n{trace.splitlines()[-1]}"
    with suppress(GreengateError, OSError):
        path = places.cache("logs") / f"crash-{os.urandom(4).hex()}.log"
        places.write_atomically(path, trace.encode(errors="backslashreplace"))
        where = f"Please report it with the trace in {path}."
    print(f"greengate: this is a bug of ours, and the change was not judged. {where}", file=sys.stderr)
    return BUG
