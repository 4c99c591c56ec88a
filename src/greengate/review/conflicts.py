"""`conflict-marker`: what git leaves in a file when a merge is not resolved."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.model import Finding
from greengate.review.diff import Diff, FileDiff, finding
from greengate.review.source import STRING

_OPENS, _CLOSES = "<" * 7, ">" * 7
#: Prompts for language models borrow these markers for their edit blocks.
_MARKER = rf"(?:{_OPENS}|{_CLOSES})(?: (?!SEARCH$|REPLACE$|ORIGINAL$|UPDATED$)(.+))?"
_GIT_LABEL = r"[\w./:@~^-]+(?: \(.*\))?|Updated upstream|Stashed changes"
_QUOTING_FILES = (".patch", ".diff", ".rej", ".snap", ".golden")
_PROSE = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt")


def conflict_markers(diff: Diff) -> Iterator[Finding]:
    marked = [
        file
        for file in diff.own
        if (_OPENS in file.new.text or _CLOSES in file.new.text) and not file.path.endswith(_QUOTING_FILES)
    ]
    moved = {file.old.line(line) for file in diff.own for line in file.removed} if marked else set()
    for file in marked:
        for line in _conflicts(file):
            if file.new.line(line) not in moved and not _is_quoted(file, line):
                message = "A merge conflict was left here. Resolve it and remove its markers."
                yield finding("conflict-marker", message, file.path, line)


def _conflicts(file: FileDiff) -> Iterator[int]:
    """The first added marker of each conflict, and each marker that was left by itself."""
    marks = [(line, mark) for line in file.added if (mark := re.fullmatch(_MARKER, file.new.line(line)))]
    shape = "".join(mark[0][0] for _, mark in marks)
    for conflict in re.finditer("<>|.", shape):
        line, mark = marks[conflict.start()]
        between = range(line, marks[conflict.end() - 1][0])
        if any(file.new.line(number) == "=" * 7 for number in between) or re.fullmatch(
            _GIT_LABEL, mark[1] or ""
        ):
            yield line


def _is_quoted(file: FileDiff, line: int) -> bool:
    """Whether it is an example in a string or a code block.

    A real conflict can fall inside one too, but then the base had that string or block.
    """
    opener = None
    if file.path.endswith(_PROSE):
        fences = [n for n in range(1, line) if file.new.line(n).lstrip().startswith(("```", "~~~", "----"))]
        opener = fences[-1] if len(fences) % 2 else None
    elif not file.oversized and file.new.roles(line).startswith(STRING):
        above = range(line - 1, 0, -1)
        opener = next((n for n in above if file.new.roles(n).strip(STRING)), 1)
    return opener is not None and (opener in file.added or "conflict" in file.new.text.lower())
