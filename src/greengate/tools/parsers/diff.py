"""A formatter's unified diff: each line that it would rewrite is a finding."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import number, paths_with
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

RULE = "format"
MESSAGE = "would be reformatted"


def parse(output: Output) -> ParsedOutput:
    return explained(output, ParsedOutput(tuple(findings_in(output))))


def with_syntax_errors(output: Output, pattern: str, *, fatal: int) -> ParsedOutput:
    """Also reads the files that the formatter could not parse, for which it exits with `fatal`."""
    errors = [
        Finding(
            "",
            "syntax",
            found["message"].strip() or "cannot be parsed",
            output.locate(found["path"]),
            number(found["line"]),
            cell=number(found.groupdict().get("cell")),
        )
        for found in re.finditer(pattern, output.stderr, re.MULTILINE)
    ]
    if output.exit_code == fatal and not errors:
        return trouble(output)
    return explained(
        output, ParsedOutput((*findings_in(output), *errors), unread=paths_with(errors, "syntax"))
    )


def findings_in(output: Output) -> Iterator[Finding]:
    for name, lines in _hunks(output.stdout.split("\n")):
        path, _, cell = re.sub(r"(?:\.orig|:before)$", "", name).partition(":cell ")
        path = output.locate(path)
        yield from (Finding("", RULE, MESSAGE, path, line, cell=number(cell)) for line in lines)


def findings_between(path: str, text: str, formatted: str) -> list[Finding]:
    """The lines of `text` that differ in `formatted`."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", side) for side in (text, formatted))
    hunks = _hunks(difflib.unified_diff(old, new, path, path))
    return [Finding("", RULE, MESSAGE, path, line) for _, lines in hunks for line in lines]


def rewritten(start: int, body: list[str]) -> list[int]:
    """The lines that a hunk's body changes, numbered in the file as it stands."""
    lines: list[int] = []
    at = start
    last = start + sum(not line.startswith("+") for line in body) - 1
    for changed, group in groupby(body, lambda line: line.startswith(("+", "-"))):
        old = list(enumerate((line[1:] for line in group if not line.startswith("+")), at))
        if changed:
            # Whether a blank line counts as rewritten depends on how the diff aligns its neighbours.
            filled = [line for line, text in old if text.strip()]
            lines += filled or [line for line, _ in old] or [max(1, min(at, last))]
        at += len(old)
    return list(dict.fromkeys(lines))


def _hunks(diff: Iterable[str]) -> Iterator[tuple[str, list[int]]]:
    name = ""
    lines = iter(diff)
    for line in lines:
        if line.startswith("--- "):
            name = line[4:].partition("\t")[0].rstrip("\n")
        elif header := re.match(r"@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@", line):
            old, new = int(header[2] or 1), int(header[3] or 1)
            body = []
            # By count, since a removed line may itself look like a header.
            while (old > 0 or new > 0) and (entry := next(lines, None)) is not None:
                if not entry.startswith("\\"):
                    body.append(entry)
                    old -= not entry.startswith("+")
                    new -= not entry.startswith("-")
            yield name, rewritten(int(header[1]), body)
