"""Any tool that prints `path:line[:column]` or `path(line,column)`, where the path is one of the files."""

from __future__ import annotations

import os
import re

from greengate import globs
from greengate.model import Finding, Severity
from greengate.tools.reading import Output, Reading

_POSITION = re.compile(r":(\d{1,9})(?::(\d{1,9}))?(?![\w.])|\((\d{1,9})(?:, ?(\d{1,9}))?\)")
_LEVEL = re.compile(r"(error|warning|warn|note|info|help)\b", re.IGNORECASE)
_LONGEST_PATH = 1024


def parse(output: Output) -> Reading:
    if output.exit_code == 0:
        return Reading()
    found = (_finding(line, output) for line in output.printed.split("\n"))
    return Reading(tuple(filter(None, found)))


def _finding(line: str, output: Output) -> Finding | None:
    position = _POSITION.search(line, 0, _LONGEST_PATH)
    if not position:
        return None
    path = output.locate(line[: position.start()].strip())
    message = line[position.end() :].lstrip(": -\t").rstrip()
    level = match[1].lower() if (match := _LEVEL.match(message)) else "error"
    # A bare position is a stack frame or a pointer under a message: it does not say what is wrong.
    if not message or not _is_in_the_repository(path, output):
        return None
    if level in ("note", "info", "help") and message[len(level) :].startswith(":"):
        return None
    row, column = position[1] or position[3], position[2] or position[4]
    severity = Severity.WARNING if level.startswith("warn") else Severity.ERROR
    return Finding("", "", message, path, int(row) or None, int(column or 0) or None, severity=severity)


def _is_in_the_repository(path: str, output: Output) -> bool:
    """One of its files, or a path within one of its submodules."""
    return not os.path.isabs(path) and any(each in output.files.paths for each in globs.ancestors(path))
