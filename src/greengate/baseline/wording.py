"""A finding's message, less what differs between two runs of the same code."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from greengate.model import Change, Finding

#: Only these are masked. Any other digit carries meaning.
_INCIDENTAL = (
    r"0x[0-9a-fA-F]{4,}",
    r"(?<![\w.])(?:/private)?/(?:tmp|var/folders)/[^\s'\"`),:]*",
    r"\\AppData\\Local\\Temp\\[^\s'\"`),:]*",
    r"(?<![\w.])\d{1,9}(?:\.\d{1,9})? ?(?:ns|µs|us|ms|s|secs?|seconds?)\b",
    r"\b(?:[Ll]ines?|col|column) \d+(?:[-:]\d+)?",
    r"(?<=\.[a-z]):\d+(?::\d+)?|(?<=\.[a-z]{2}):\d+(?::\d+)?|(?<=\.[a-z]{3}):\d+(?::\d+)?",
)
_MOST_RENAMES = 200


@cache
def _incidental() -> re.Pattern[str]:
    return re.compile("|".join(_INCIDENTAL))


def masked(message: str) -> str:
    return _incidental().sub("#", message)


def without_measures(message: str) -> str:
    return re.sub(r"\d+(?:\.\d+)?", "#", message)


def first_quoted(finding: Finding) -> str:
    """What a message is about. A quoted type with a body says nothing that an edit elsewhere leaves alone."""
    quoted = re.search(r"(?<!\w)['\"`]([\w$.]*)", finding.message)
    return quoted[1] if quoted else masked(finding.message)


def renamer(change: Change) -> Callable[[str], str]:
    """Gives the renamed files and modules in a message of the base their new names."""
    names: dict[str, str] = {}
    for edit in [edit for edit in change.edits if edit.old and edit.new and edit.old != edit.new][
        :_MOST_RENAMES
    ]:
        old, new = str(edit.old), str(edit.new)
        names[old] = new
        if "." in _module(old):
            names[_module(old)] = _module(new)
    if not names:
        return lambda message: message
    pattern = re.compile(
        rf"(?<![\w/])(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?!\w)"
    )
    return lambda message: pattern.sub(lambda match: names[match[0]], message)


def _module(path: str) -> str:
    return path.removeprefix("src/").rpartition(".")[0].replace("/", ".")
