"""Reading the source around a finding by its indentation, in any language."""

from __future__ import annotations

import re
from collections.abc import Sequence

#: How far a search for a neighbour or a test's first line goes.
_HORIZON = 400


def squeezed(lines: Sequence[str], line: int) -> str:
    """A line's text, spaces aside."""
    return "".join(lines[line - 1].split()) if 0 < line <= len(lines) else ""


def _depth(text: str) -> int:
    return len(text) - len(text.lstrip())


def headings(lines: Sequence[str]) -> list[str]:
    """For each line, the line that opens its block, spaces aside; "" at the top level."""
    found: list[str] = []
    open_blocks: list[tuple[int, str]] = []
    for text in lines:
        # `) -> int:` and a lone brace go on with the heading above them.
        if text.strip() and not text.lstrip().startswith((")", "{")):
            while open_blocks and open_blocks[-1][0] >= _depth(text):
                open_blocks.pop()
            found.append(open_blocks[-1][1] if open_blocks else "")
            open_blocks.append((_depth(text), "".join(text.split())))
        else:
            found.append(open_blocks[-1][1] if open_blocks else "")
    return found


def neighbour(lines: Sequence[str], line: int, step: int) -> int | None:
    """The nearest line in this direction that holds a word."""
    for at in range(line + step, line + step * _HORIZON, step):
        if not 0 < at <= len(lines):
            break
        if re.search(r"\w", lines[at - 1]):
            return at
    return None


def suites_and_name(test: str) -> tuple[list[str], str]:
    """The classes or blocks around a test, and its own name with any parameters."""
    plain, bracket, parameters = test.partition("[")
    *suites, name = re.split(r"::| > | › ", plain)  # noqa: RUF001
    return suites, name + bracket + parameters


def _short_name(test: str) -> str:
    """The part of a test's id that its source spells out."""
    return suites_and_name(test)[1].partition("[")[0].partition("/")[0].strip()


def body_of_test(lines: Sequence[str], line: int | None, test: str) -> str | None:
    """The text of the test that holds this line or starts at it, spaces aside; None if it is not found."""
    span = _span_of_test(lines, line, test)
    return _code(lines[span.start : span.stop]) if span else None


def progress_in_test(lines: Sequence[str], line: int | None, test: str, reached: int | None) -> int | None:
    """How much of that text comes before the line `reached`; None if the line is not the test's."""
    span = _span_of_test(lines, line, test)
    return len(_code(lines[span.start : reached - 1])) if reached and reached - 1 in span else None


def _code(lines: Sequence[str]) -> str:
    return "".join("".join(text.split()) for text in lines if not text.lstrip().startswith(("#", "//")))


def _span_of_test(lines: Sequence[str], line: int | None, test: str) -> range:
    name = _short_name(test).rpartition(".")[2] or _short_name(test)
    at = min(line or 0, len(lines)) - 1
    nearby = range(at, max(-1, at - _HORIZON), -1)
    spelt = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    # Above the line, or else below it: the line may be a decorator's.
    start = next((n for n in (*nearby, *range(max(at, 0), len(lines))) if spelt.search(lines[n])), None)
    if start is None:
        return range(0)
    end = start + 1
    while end < len(lines) and (
        not lines[end].strip() or _depth(lines[end]) > _depth(lines[start]) or lines[end].lstrip()[0] in "){"
    ):
        end += 1
    return range(start, end)
