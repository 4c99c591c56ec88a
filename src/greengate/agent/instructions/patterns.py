"""Globs as picomatch reads them with `dot: true`. wcmatch does the matching, once the dialects' gaps are closed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from greengate.globs import Matcher

#: Matching backtracks, so its cost grows with the power of these.
_MOST_STARS_IN_A_NAME, _MOST_GLOBSTARS, _LONGEST = 5, 6, 1000
_DIFFERENCES = r"\\.|\[\[:\w+:\]\]|\[(?P<set>[^\[\]/]+)\]|(?<![?*+@!])\((?P<group>[^()/]*)\)"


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
    """Reads `/src/` as people mean it. Raises ValueError for a pattern that would take too long to match."""
    if is_negated(pattern):
        return "!" + tidied(pattern.lstrip("!"), at_any_depth=at_any_depth)
    names = re.split(r"[/,|]", pattern)
    if (
        len(pattern) > _LONGEST
        or any(len(re.findall(r"\*+|\+\(", name)) > _MOST_STARS_IN_A_NAME for name in names)
        or max(part.count("**") for part in pattern.split(",")) > _MOST_GLOBSTARS
        or re.search(r"[*+]\([^)]*[*+]", pattern)
    ):
        raise ValueError(f"the glob `{pattern[:60]}` has too many wildcards, or is too long")
    if at_any_depth and "/" not in pattern.rstrip("/") and pattern != "**":
        pattern = f"**/{pattern}"
    pattern = pattern.removeprefix("./").lstrip("/")
    return f"{pattern}**" if pattern.endswith("/") or not pattern else pattern


def _matches(pattern: str, path: str) -> bool:
    start, end = _literal_ends(pattern)  # They spare most patterns their compilation.
    return pattern == path or (path.startswith(start) and path.endswith(end) and _compiled(pattern)(path))


@lru_cache(maxsize=16384)
def _literal_ends(pattern: str) -> tuple[str, str]:
    pieces = re.split(r"[^\w./-]", pattern)
    return pieces[0].rstrip("/"), pieces[-1].lstrip("/")


@lru_cache(maxsize=16384)
def _compiled(pattern: str) -> Matcher:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
    spelt = re.sub(_DIFFERENCES, _respelt, re.sub(r"(/\*\*)+(?=/|$)", "/**", pattern))
    # Before a slash, picomatch's `!(a)` refuses every name that starts with `a`.
    spelt = re.sub(r"!(\([^()/]*\))(?=/)", r"!(@\1*)", spelt)
    # `src/**` also selects `src` itself.
    forms = [spelt, *([spelt[:-3]] if spelt.endswith("/**") and not spelt.endswith("*/**") else [])]
    try:
        return glob.compile(forms, flags=flags).match
    except Exception:  # Its error for braces that expand past its limit is not public.
        return lambda _path: False


def _respelt(found: re.Match[str]) -> str:
    """A router's `[id]`, `[...all]` and `(group)` folders are also matched as they are written."""
    if (group := found["group"]) is not None:
        return f"@({group})" if "|" in group else rf"@({group}|\({group}\))"
    if (members := found["set"]) is None or re.search(r"[-*+?.^${}(|)]", members.removeprefix("...")):
        return found[0]
    members = members.replace("!", r"\!")  # Only `^` negates a set.
    return rf"@([{members}]|\[{members}\])"
