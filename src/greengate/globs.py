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
    return [folder] if parent(folder) == folder else [folder, *ancestors(parent(folder))]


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
    pattern = re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")
    return lambda path: pattern.match(path.rpartition("/")[2]) is not None
