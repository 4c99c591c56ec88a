"""A finding's message, less what differs between two runs of the same code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

from greengate.baseline.lines import LineMap
from greengate.model import Change, Finding

_DURATION = r"(?<![\w.])\d{1,9}(?:\.\d{1,9})? ?(?:ns|µs|us|ms|s|secs?|seconds?)\b"
#: Only these are masked. Any other digit carries meaning.
_INCIDENTAL = (
    r"0x[0-9a-fA-F]{4,}",
    r"(?<![\w.])(?:/private)?/(?:tmp|var/folders)/[^\s'\"`),:]*",
    r"\\AppData\\Local\\Temp\\[^\s'\"`),:]*",
    _DURATION,
    r"\b(?:[Ll]ines?|col|column) \d+(?:[-:]\d+)?",
    r"(?<=\.[a-z]):\d+(?::\d+)?|(?<=\.[a-z]{2}):\d+(?::\d+)?|(?<=\.[a-z]{3}):\d+(?::\d+)?",
)
_MOST_RENAMES = 200
_LARGEST_HUNK = 1_000_000
_NAME = r"(?<![\w$])[^\W\d][\w$]*"


@cache
def _incidental() -> re.Pattern[str]:
    return re.compile("|".join(_INCIDENTAL))


def masked(message: str) -> str:
    return _incidental().sub("#", message)


def masked_values(message: str) -> list[str]:
    """What is masked, and may yet be a value that a test compares: a duration, or a number too short for an address."""
    return re.findall(rf"{_DURATION}|0x[0-9a-fA-F]{{4,8}}\b", message)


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


def renamed_symbols(lines: LineMap) -> dict[str, str]:
    """The new name of each symbol that the change renames. A rename shows in two places or more."""
    from difflib import SequenceMatcher

    edits = [edit for edit in lines.change.edits if edit.hunks][:_MOST_RENAMES]
    pairs: Counter[tuple[str, str]] = Counter()
    for edit in edits:
        for hunk in edit.hunks:
            old, new = (
                re.findall(_NAME, "\n".join(text[span.start - 1 : span.stop - 1]))
                for text, span in (
                    (lines.old_lines(edit.old), hunk.old),
                    (lines.new_lines(edit.new), hunk.new),
                )
            )
            small = len(old) * len(new) < _LARGEST_HUNK
            for _, a, b, c, d in (
                SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if small else ()
            ):
                pairs.update(pair for pair in zip(old[a:b], new[c:d], strict=False) if b - a == d - c)
    likely = [pair for pair, count in pairs.most_common() if count > 1 and pair[0] != pair[1]]
    had = {
        name for edit in edits if likely for name in re.findall(_NAME, "\n".join(lines.old_lines(edit.old)))
    }
    # Switching to a name that was already there is a change of behaviour.
    return {old: new for old, new in reversed(likely) if new not in had}


def with_names(names: Mapping[str, str], text: str) -> str:
    return re.sub(_NAME, lambda found: names.get(found[0], found[0]), text) if names else text


def _module(path: str) -> str:
    return path.removeprefix("src/").rpartition(".")[0].replace("/", ".")
