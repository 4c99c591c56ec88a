"""A rule's globs: how people write them, and what a list of them selects."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from greengate.agent.instructions.matching import compiled

_LONGEST = 1000


def matches(patterns: Sequence[str], path: str) -> str | None:
    """The pattern that selects the path. One that starts with `!` takes paths away from the others."""
    selecting, only_negated = None, True
    for pattern in patterns:
        if not is_negated(pattern):
            only_negated = False
            selecting = selecting or (pattern if _matches(pattern, path) else None)
        elif _matches(pattern[1:], path):
            return None
    return patterns[0] if patterns and only_negated else selecting


def selects_any(pattern: str, paths: Sequence[str]) -> bool:
    start, _ = _literal_ends(pattern)
    return any(_matches(pattern, path) for path in paths if path.startswith(start))


def is_negated(pattern: str) -> bool:
    return pattern.startswith("!") and not pattern.startswith("!(")


def tidied(pattern: str, *, at_any_depth: bool = False) -> str:
    """Reads `/src/` as people mean it. Raises ValueError for a pattern that is too long or nests too much."""
    if is_negated(pattern):
        return "!" + tidied(pattern.lstrip("!"), at_any_depth=at_any_depth)
    if len(pattern) > _LONGEST:
        raise ValueError(f"the glob `{pattern[:60]}` has over {_LONGEST:,} characters")
    if "(" in pattern or "{" in pattern:
        compiled(pattern)
    if at_any_depth and "/" not in pattern.rstrip("/") and pattern != "**":
        pattern = f"**/{pattern}"
    pattern = pattern.removeprefix("./").lstrip("/")
    return f"{pattern}**" if pattern.endswith("/") or not pattern else pattern


def _matches(pattern: str, path: str) -> bool:
    start, end = _literal_ends(pattern)  # They spare most patterns their compilation.
    return pattern == path or (path.startswith(start) and path.endswith(end) and compiled(pattern)(path))


@lru_cache(maxsize=16384)
def _literal_ends(pattern: str) -> tuple[str, str]:
    pieces = re.split(r"[^\w./-]", pattern)
    return pieces[0].rstrip("/"), pieces[-1].lstrip("/")
