"""Patterns that a project wrote for another tool, and that may not be valid."""

from __future__ import annotations

import fnmatch
import re
import warnings
from collections.abc import Iterable

from greengate import globs

_LONGEST_GLOB = 2000


def regex(pattern: str) -> re.Pattern[str] | None:
    """None for one that is not valid."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError):
        return None


def fits(name: str, glob: str) -> bool:
    """As a shell would say. `fnmatch` takes quadratic time to read a long pattern."""
    return len(glob) <= _LONGEST_GLOB and fnmatch.fnmatchcase(name, glob)


def selecting(patterns: Iterable[str]) -> globs.Matcher:
    """As in a `.gitignore`, less those that are not valid: their own tool will say so."""
    return globs.gitignore(tuple(filter(_is_valid, patterns)))


def _is_valid(glob: str) -> bool:
    if len(glob) > _LONGEST_GLOB:
        return False
    try:
        with warnings.catch_warnings(action="error"):
            globs.gitignore((glob,))
    except (re.error, ValueError, FutureWarning):
        return False
    return True
