"""Reading the source around a finding by its indentation, in any language."""

from __future__ import annotations

import re
from collections.abc import Sequence

#: How far a search for a neighbour or a test's first line goes.
_HORIZON = 400
_DEFINITION = (
    r"\b(?:def|class|function\*?|fn|fun|sub|func(?: \([^)]*\))?) +([\w$]+)"
    r"|([\w$]+) *(?::[^=]*)?= *(?:async *)?(?:function\b|\(.*=>)"
    r"|\b(?!(?:if|for|while|switch|catch|with)\b)([\w$]+)\([^;]*\)[^;(]*\{ *$"
)


def squeezed(lines: Sequence[str], line: int) -> str:
    """A line's text, spaces aside."""
    return "".join(lines[line - 1].split()) if 0 < line <= len(lines) else ""


def _depth(text: str) -> int:
    return len(text) - len(text.lstrip())


def headings(lines: Sequence[str]) -> list[int]:
    """For each line, the number of the line that opens its block; 0 at the top level."""
    found: list[int] = []
    open_blocks: list[tuple[int, int]] = []
    for number, text in enumerate(lines, 1):
        # `) -> int:` and a lone brace go on with the heading above them.
        if text.strip() and not text.lstrip().startswith((")", "{")):
            while open_blocks and open_blocks[-1][0] >= _depth(text):
                open_blocks.pop()
            found.append(open_blocks[-1][1] if open_blocks else 0)
            open_blocks.append((_depth(text), number))
        else:
            found.append(open_blocks[-1][1] if open_blocks else 0)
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


def without_subtest(test: str) -> str:
    """Python's runners name a subtest only when it fails: `test_it (n=2)`, `test_it [small]`."""
    return re.sub(r"(?s)^((?:\w+(?:\.|::))*test\w*(?:\[.*?\])?) [\[(].*", r"\1", test)


def _short_name(test: str) -> str:
    """The part of a test's id that its source spells out."""
    return suites_and_name(without_subtest(test))[1].partition("[")[0].partition("/")[0].strip()


def body_of_test(lines: Sequence[str], line: int | None, test: str) -> str | None:
    """The text of the test that holds this line or starts at it, spaces aside; None if it is not found."""
    span = _span_of_test(lines, line, test)
    return _code(lines[span.start : span.stop]) if span else None


def statement(lines: Sequence[str], line: int, test: str) -> tuple[str, int]:
    """The statement at this line, however it is wrapped, and how many like it come before it in the test."""
    if not 0 < line <= len(lines) or lines[line - 1].lstrip().startswith("@"):
        return "", 0
    start, end = line - 1, line
    while start > max(0, line - _HORIZON) and (
        _open_brackets(lines[start:end]) < 0
        or lines[start].lstrip().startswith(".")
        or lines[start - 1].rstrip().endswith(("(", "[", ",", "\\"))
    ):
        start -= 1
    while end < min(len(lines), line + _HORIZON) and (
        (_open_brackets(lines[start:end]) > 0 and not re.search(r"(?:=>|\)) *\{\s*$", lines[end - 1]))
        or lines[end].lstrip().startswith(".")
    ):
        end += 1
    text, span = _code(lines[start:end]), _span_of_test(lines, line, test)
    return text, _code(lines[span.start : start]).count(text) if start in span and text else 0


def definition_around(lines: Sequence[str], line: int) -> tuple[str, range]:
    """The name and the lines of the innermost function or class that holds this line; no name if none does."""
    depth = _depth(lines[line - 1]) + 1 if 0 < line <= len(lines) else 0
    for at in range(line - 1, max(-1, line - _HORIZON), -1) if depth else ():
        if re.match(r"\s*[\w@]", lines[at]) and _depth(lines[at]) < depth:
            depth = _depth(lines[at])
            if found := re.search(_DEFINITION, lines[at]):
                span = _block(lines, at)
                return next(filter(None, found.groups())), range(span.start + 1, span.stop + 1)
    return "", range(0)


def _open_brackets(lines: Sequence[str]) -> int:
    text = re.sub(r"\"[^\"\n]*\"|'[^'\n]*'", "", "\n".join(lines))
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def _code(lines: Sequence[str]) -> str:
    """Text that a formatter leaves alone: no comments, spaces, quotes, parentheses or separators."""
    return "".join(
        re.sub(r"(?:^|\s)(?:#|//)(?:\s.*)?$|^\s*(?:#|//).*|[\s\"'`(),;\\]", "", text) for text in lines
    )


def _span_of_test(lines: Sequence[str], line: int | None, test: str) -> range:
    name = _short_name(test).rpartition(".")[2] or _short_name(test)
    at = min(line or 0, len(lines)) - 1
    nearby = range(at, max(-1, at - _HORIZON), -1)
    spelt = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    # Above the line, or else below it: the line may be a decorator's.
    start = next((n for n in (*nearby, *range(max(at, 0), len(lines))) if spelt.search(lines[n])), None)
    return range(0) if start is None else _block(lines, start)


def _block(lines: Sequence[str], start: int) -> range:
    end = start + 1
    while end < len(lines) and (
        not lines[end].strip() or _depth(lines[end]) > _depth(lines[start]) or lines[end].lstrip()[0] in "){"
    ):
        end += 1
    return range(start, end)
