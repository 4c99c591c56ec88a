"""Patterns that a project wrote for another tool, and that may not be valid."""

from __future__ import annotations

import fnmatch
import re
import warnings
from collections.abc import Iterable

from greengate import globs

_LONGEST_GLOB = 2000
_MOST_SPELLINGS = 500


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


def without_braces(pattern: str) -> list[str]:
    """`*.{js,ts}` as `*.js` and `*.ts`."""
    spelt = [pattern]
    while len(spelt) < _MOST_SPELLINGS and any(re.search(r"\{[^{}]*\}", each) for each in spelt):
        spelt = [
            braces[1] + choice.strip() + braces[3] if braces else each
            for each in spelt
            for braces in [re.fullmatch(r"(.*?)\{([^{}]*)\}(.*)", each, re.DOTALL)]
            for choice in (braces[2].split(",") if braces else [""])
        ]
    return list(dict.fromkeys(spelt))
