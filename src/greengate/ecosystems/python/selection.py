"""The pytest command for the files of some failing tests."""

from __future__ import annotations

from collections.abc import Sequence

from greengate.model import Finding
from greengate.tools import find
from greengate.tools.commandline import split, with_targets
from greengate.tools.selection import failing_files
from greengate.tools.tool import Argv


def select(argv: Argv, folder: str, failures: Sequence[Finding]) -> Argv | None:
    tool, files = find("pytest"), failing_files(folder, failures)
    line = split(tool, argv)
    if not files or not line.certain or line.tail:
        return None
    measured = any(word.startswith("--cov") for word in argv)
    return with_targets(tool, argv, files, ("--cov-fail-under=0",) if measured else ())
