"""Repository paths, and the patterns that select them."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Callable
from functools import cache

Matcher = Callable[[str], bool]


def is_under(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def join(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


def parent(path: str) -> str:
    return posixpath.dirname(path) or "."


def ancestors(folder: str) -> list[str]:
    """The folder and those above it, nearest first, ending with `.`."""
    found = [folder]
    while (above := parent(found[-1])) != found[-1]:
        found.append(above)
    return found


def relative(path: str, folder: str) -> str:
    return path if folder == "." else posixpath.relpath("/" + path, "/" + folder)


@cache
def gitignore(patterns: tuple[str, ...]) -> Matcher:
    """Whether a path is selected by these patterns, read as in a `.gitignore`."""
    if not patterns:
        return lambda _path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file


@cache
def named(patterns: tuple[str, ...]) -> Matcher:
    """Whether a path's last part matches one of these shell patterns."""
    # Most are a name or an ending, and compiling an expression for those would slow every commit.
    names = frozenset(filter(_is_literal, patterns))
    endings = tuple(each[1:] for each in patterns if each.startswith("*") and _is_literal(each[1:]))
    others = [
        each for each in patterns if each not in names and not (each[:1] == "*" and each[1:] in endings)
    ]
    # An expression is compiled only for a name that holds the pattern's longest run of plain characters.
    clues = [(max(re.split(r"[*?]|\[.*\]", each), key=len), each) for each in others]

    def matches(path: str) -> bool:
        name = path.rpartition("/")[2]
        if name in names or name.endswith(endings):
            return True
        return (
            any(clue in name and fnmatch.fnmatchcase(name, each) for clue, each in clues) if clues else False
        )

    return matches


def _is_literal(pattern: str) -> bool:
    return not any(sign in pattern for sign in "*?[")
