"""Whether a test fails as it did on the base."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum

from greengate.baseline import wording
from greengate.model import Finding
from greengate.tools.parsers.failures import ASIDE

#: How tests of a table are often numbered, in their names and in their messages.
_ROW_IN_NAME = (
    r"(?i)(?:(?<=[a-z_])(?=\d+(?:-[^[]*)?\]$)|(?<=[#/])|(?<=case[ _])|(?<=row[ _])|(?<=test[ _])"
    r"|(?<=\bi=)|(?<=\bidx=)|(?<=\bindex=))\d+"
)
_ROW_IN_TEXT = r"(?im)(?:^|#|\[(?=\d+\])|\b(?:case|test|row|index)[ _]?)\d+(?=[\]:.) ])"


class Likeness(Enum):
    SAME = "same"
    #: It fails at the same statement for the same first reason, and the rest of what it says has changed.
    CHANGED = "changed"
    OTHER = "other"


def text_of(finding: Finding, rename: Callable[[str], str] = str) -> tuple[str, ...]:
    """The lines of its whole failure, less its name and what differs between any two runs."""
    text = (finding.details or finding.message).replace(finding.test or "\0", "").removeprefix(": ")
    lines = (" ".join(_with_sets_sorted(line).split()) for line in wording.masked(rename(text)).split("\n"))
    values = (ASIDE + value for value in sorted(wording.masked_values(text)))
    return (*(line for line in lines if re.search(r"\w", line)), *values)


def without_row_numbers(test: str, text: Sequence[str]) -> tuple[str, str]:
    """A row that is added to a table renumbers the rows after it."""
    return re.sub(_ROW_IN_NAME, "#", test), re.sub(_ROW_IN_TEXT, "#", "\n".join(text))


def likeness(old: Sequence[tuple[str, ...]], new: Sequence[tuple[str, ...]]) -> Likeness:
    """Compares the texts of one test's failure in each run of the base and of the candidate."""
    if any(Counter(now) <= Counter(before) for now in new for before in old):  # Rows may have been fixed.
        return Likeness.SAME
    if not varies(old, new):
        is_alike = old[0][:1] == new[0][:1] and _size(new[0]) <= _size(old[0])
        return Likeness.CHANGED if is_alike else Likeness.OTHER
    if _words_agree(old, new):
        return Likeness.SAME
    first_agrees = _words_agree([text[:1] for text in old], [text[:1] for text in new])
    is_alike = first_agrees and min(map(_size, new)) <= max(map(_size, old))
    return Likeness.CHANGED if is_alike else Likeness.OTHER


def _size(text: Sequence[str]) -> int:
    return sum(not line.startswith(ASIDE) for line in text)


def varies(*sides: Sequence[tuple[str, ...]]) -> bool:
    return any(len(set(texts)) > 1 for texts in sides)


def _words_agree(old: Sequence[tuple[str, ...]], new: Sequence[tuple[str, ...]]) -> bool:
    """Where a text varies by itself, only a word that one side always says and the other never does counts."""
    before, now = (
        [set(re.findall(r"-?\w[\w.:+-]*", " ".join(text))) for text in side] for side in (old, new)
    )
    return not (set.intersection(*before) - set.union(*now) or set.intersection(*now) - set.union(*before))


def _with_sets_sorted(line: str) -> str:
    return re.sub(r"\{([^{}]*)\}", lambda found: f"{{{', '.join(sorted(found[1].split(', ')))}}}", line)
