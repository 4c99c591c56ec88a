"""The `greengate` command's first and last lines: every error is caught here, once."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys

from greengate import system
from greengate.errors import CancelledError, GreengateError

BUG, INTERRUPTED = 4, 130
#: These go round click, whose import every commit would wait for.
_GIT_HOOKS = ("pre-commit", "pre-merge-commit", "commit-msg", "pre-push")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe its code page, though git's shell, editors and CI systems read UTF-8.
            stream.reconfigure(encoding="utf-8" if system.WINDOWS else None, errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    gc.set_threshold(50_000)  # Importing makes many objects and no garbage.
    code = _guarded(sys.argv[1:])
    gc.freeze()  # Nor is there any point in collecting on the way out.
    sys.exit(code)


def _guarded(arguments: list[str]) -> int:
    try:
        code = _dispatch(arguments)
        sys.stdout.flush()
    except GreengateError as error:
        from greengate import secrets
        from greengate.text import printable

        print(printable(secrets.redact(f"greengate: {error}")), file=sys.stderr)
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
    if arguments[:1] == ["hook"] and len(arguments) > 1 and arguments[1] in _GIT_HOOKS:
        from greengate.surfaces import git_hooks

        return git_hooks.run(arguments[1], arguments[2:])
    from greengate.surfaces.cli import main as cli

    return cli.invoke(arguments)


def _report_unexpected(error: Exception) -> int:
    import errno

    from greengate.surfaces import crash

    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES):
        print(f"greengate: {error.filename or 'a file'}: {error.strerror}.", file=sys.stderr)
        print("Free some space or fix its permissions, and run again.", file=sys.stderr)
        return GreengateError.exit_code
    print(f"greengate: {crash.explained(error)}", file=sys.stderr)
    return BUG
