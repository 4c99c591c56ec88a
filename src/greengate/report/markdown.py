"""Markdown, for a job's summary or a comment on a pull request."""

from __future__ import annotations

import re

from greengate.model import CheckResult, Finding, Verdict
from greengate.report.entries import (
    findings,
    headline,
    inert,
    message,
    remarks,
    shortened,
    tests_ran,
    text,
    title,
)
from greengate.text import plural

#: Under a limit, messages are cut to each of these lengths in turn before any finding is left out.
_MESSAGE_LENGTHS = (4000, 500, 80)
#: Bytes kept for the line that counts what was left out.
_RESERVE = 200


def render(verdict: Verdict, *, limit: int | None = None) -> str:
    """`limit` is the most bytes that it may take."""
    for length in _MESSAGE_LENGTHS:
        lines = _lines(verdict, length)
        document = "\n".join(lines) + "\n"
        if limit is None or len(document.encode()) <= limit:
            return document
    kept = document.encode()[: (limit or 0) - _RESERVE].rpartition(b"\n")[0].decode()
    left_out = len(lines) - len(kept.split("\n"))
    return f"{kept}\n\n{plural(left_out, 'more row')} did not fit. The `json` format has every finding.\n"


def _lines(verdict: Verdict, length: int) -> list[str]:
    lines = [f"## {headline(verdict)}"]
    if about_the_run := remarks(verdict):
        lines += ["", *(f"- **{each.severity}**: {_code(message(each), length)}" for each in about_the_run)]
    if verdict.checks:
        lines += ["", "| check | status | seconds | fix |", "| --- | --- | ---: | --- |"]
        lines += map(_check_row, verdict.checks)
    if found := findings(verdict):
        lines += ["", "| severity | where | rule | message |", "| --- | --- | --- | --- |"]
        lines += (_finding_row(finding, length) for finding in found)
    return lines


def _check_row(check: CheckResult) -> str:
    seconds = "cached" if check.cached else f"{check.seconds:.1f}"
    status = ", ".join(filter(None, (check.status, tests_ran(check))))
    return _row(_code(check.id), status, seconds, _code(check.fix or ""))


def _finding_row(finding: Finding, length: int) -> str:
    return _row(
        finding.severity, _code(finding.place), _code(title(finding)), _code(message(finding), length)
    )


def _row(*cells: str) -> str:
    # A bar ends its cell even inside a code span. Parsers differ on one that follows a backslash.
    return "| " + " | ".join(cell.replace("\\|", "\\ |").replace("|", "\\|") for cell in cells) + " |"


def _code(raw: str, length: int = _MESSAGE_LENGTHS[0]) -> str:
    """One line in a code span, where no markup, link, mention or emoji is read."""
    line = inert(" ".join(shortened(text(raw), length).split()))
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    pad = " " * (len(fence) > 1)
    return f"{fence}{pad}{line}{pad}{fence}" if line else ""
