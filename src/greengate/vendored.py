"""Which files of a tree are other people's code."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from greengate import globs, paths
from greengate.model import Files
from greengate.text import lines_of

_FOLDERS = paths.DEPENDENCY_FOLDERS | paths.VENDORED_FOLDERS | {"dist"}
_GLOB_PARTS = {"**/": "(?:.*/)?", "/**": "/.*", "*": "[^/]*", "?": "[^/]"}


def vendored_in(files: Files) -> Callable[[str], bool]:
    """`linguist-vendored` in a `.gitattributes` decides, either way; without it, the file's path does."""
    rules_in = cache(lambda folder: _rules(files.read(globs.join(folder, ".gitattributes"))))

    def is_vendored(path: str) -> bool:
        for folder in globs.ancestors(globs.parent(path)):
            for pattern, is_set in reversed(rules_in(folder)):
                if re.fullmatch(pattern, globs.relative(path, folder)):
                    return is_set
        return path.endswith((".min.js", ".min.css")) or paths.is_in(path, _FOLDERS)

    return is_vendored


def _rules(attributes: bytes | None) -> list[tuple[str, bool]]:
    """`git check-attr` cannot read a tree's attributes before git 2.40."""
    rules = []
    for line in lines_of(attributes):
        found = re.match(r'\s*+("[^"]*"|[^#\s]\S*+).*\s([-!]?)linguist-vendored(?:=(\S+))?(?!\S)', line)
        if found:
            rules.append((_expression(found[1].strip('"')), not found[2] and found[3] != "false"))
    return rules


def _expression(glob: str) -> str:
    """Unlike in a `.gitignore`, a pattern that matches a folder does not match the files in it."""

    def translated(part: re.Match[str]) -> str:
        if part[1]:
            members = "-".join(map(re.escape, part[1].lstrip("!^").split("-")))
            return f"[{'^' * (part[1][0] in '!^')}{members}]" if members else "(?!)"
        return _GLOB_PARTS.get(part[0]) or re.escape(part[0][-1])

    anchored = glob.lstrip("/") if "/" in glob else f"**/{glob}"
    expression = re.sub(r"\*\*/|/\*\*$|\[([^\]]+)\]|\\?.", translated, anchored)
    try:
        return re.compile(expression).pattern
    except re.error:
        return "(?!)"
