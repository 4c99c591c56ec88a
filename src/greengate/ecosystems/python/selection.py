"""The pytest command for some failing tests."""

from __future__ import annotations

import re
from collections.abc import Sequence

from greengate.globs import relative
from greengate.model import Finding
from greengate.tools import find
from greengate.tools.commandline import split, with_targets
from greengate.tools.selection import failing_files
from greengate.tools.tool import Argv

_MOST_NAMED = 100


def select(argv: Argv, folder: str, failures: Sequence[Finding]) -> Argv | None:
    tool, files = find("pytest"), failing_files(folder, failures)
    line = split(tool, argv)
    if not files or not line.certain or line.tail:
        return None
    measured = any(word.startswith("--cov") for word in argv)
    ids = {_id_of(each, folder) for each in failures}
    targets = files if None in ids or len(ids) > _MOST_NAMED else sorted(filter(None, ids))
    return with_targets(tool, argv, targets, ("--cov-fail-under=0",) if measured else ())


def _id_of(failure: Finding, folder: str) -> str | None:
    """With all its parameters. None where it is not known to be a function of its file, as a doctest is not."""
    name = re.fullmatch(r"(?s)(\w+(?:::\w+)*)(?: ?[\[(].*)?", failure.test or "")
    is_function = failure.line and failure.path and failure.path.endswith(".py")
    return f"{relative(failure.path or '', folder)}::{name[1]}" if name and is_function else None
