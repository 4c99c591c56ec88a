"""`conflict-marker`: what git leaves in a file when a merge is not resolved."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from greengate.model import Files, Finding
from greengate.review.diff import Diff, FileDiff, finding
from greengate.review.languages import is_test
from greengate.review.pieces import pieces
from greengate.review.source import STRING, Source

_OPENS, _CLOSES = "<" * 7, ">" * 7
#: Prompts for language models borrow these markers for their edit blocks.
_MARKER = rf"(?:{_OPENS}|{_CLOSES})(?: (?!SEARCH$|REPLACE$|ORIGINAL$|UPDATED$)(.+))?"
_GIT_LABEL = r"[\w./:@~^-]+(?: \(.*\))?|Updated upstream|Stashed changes"
_QUOTING_FILES = (".patch", ".diff", ".rej", ".snap", ".golden")
#: What opens or closes a code block, by a text's suffix. Elsewhere tildes and dashes underline a heading.
_BACKTICKS = r"\s*+`{3,}+[^`]*+$"
_FENCES = {
    **dict.fromkeys(("md", "mdx", "markdown"), rf"{_BACKTICKS}|\s*+~~~"),
    "adoc": rf"{_BACKTICKS}|----$",
    "txt": _BACKTICKS,
}
_MESSAGE = "A merge conflict was left here. Resolve it and remove its markers."
#: Lines.
_LONGEST_EXAMPLE = 200


def conflict_markers(diff: Diff) -> Iterator[Finding]:
    marked = [
        file
        for file in diff.own
        if (_OPENS in file.new.text or _CLOSES in file.new.text) and not file.path.endswith(_QUOTING_FILES)
    ]
    moved = {file.old.line(line) for file in diff.own for line in file.removed} if marked else set()
    for file in marked:
        fences = _fences(file.new)
        for line in _conflicts(file):
            if file.new.line(line) not in moved and not _is_an_example(file, line, fences):
                yield finding("conflict-marker", _MESSAGE, file.path, line)
    for file in diff.own:
        if file.edit.is_large and not file.path.endswith(_QUOTING_FILES):
            line = _first_in_pieces(diff.change.candidate, file.edit.new)
            if line and not _first_in_pieces(diff.change.base, file.edit.old):
                yield finding("conflict-marker", _MESSAGE, file.path, line)


def _first_in_pieces(files: Files, path: str | None) -> int:
    for line, text in pieces(files, path):
        if _OPENS in text and (found := re.search(rf"(?m)^{_OPENS} (?:{_GIT_LABEL})\r?$", text)):
            return line + text.count("\n", 0, found.start())
    return 0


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


def _fences(source: Source) -> list[int]:
    """The lines of a text that open and close its code blocks."""
    fence = _FENCES.get(source.path.rpartition(".")[2])
    return [number for number, line in enumerate(source.lines, 1) if fence and re.match(fence, line)]


def _is_an_example(file: FileDiff, line: int, fences: list[int]) -> bool:
    """Whether it stands in a string or a code block that came with it, or that is about conflicts.

    A real conflict can fall inside one too, but then the base had that string or block.
    """
    opener = None
    if (passed := bisect_left(fences, line)) % 2:
        opener = fences[passed - 1]
    elif not file.oversized and file.new.roles(line).startswith(STRING):
        above = range(line - 1, max(line - _LONGEST_EXAMPLE, 0), -1)
        opener = next((n for n in above if file.new.roles(n).strip(STRING)), above.stop + 1)
    if opener is None or opener in file.added:
        return opener is not None
    around = " ".join([file.path, *map(file.new.line, range(opener - 5, opener + 1))])
    return "conflict" in around.lower() or (is_test(file.path) and "onflict" in file.old.text)
