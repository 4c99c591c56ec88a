"""What the parsers of test runners share."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import squash
from greengate.values import replace

SET_UP_FAILED = "a failed set-up kept tests from running"
#: Starts a line of a failure's details whose change is worth a warning, and no more.
ASIDE = "also: "
_LONGEST = 400
_EXCEPTION = r"(?:\w+\.)*+([A-Z]\w*+)(?: \[\w+\])?(?::\s|:?$)"
_COVERAGE = (
    r"Coverage failure: total of|overage (?:for \w+ \([\d.]+%\) )?does not meet|coverage threshold for"
    r"|Uncovered \w+ \(\d+\) exceed|uncovered count not met"
)


def exception_type(text: str) -> str:
    found = re.match(_EXCEPTION, text)
    return found[1] if found else "failed"


def failure(
    path: str | None, line: int | None, test: str | None, text: str, rule: str = "", whole: str = ""
) -> Finding:
    """A failing test or, with no `test`, a file that did not load. `whole` is given if `text` is only its start."""
    told = squash(text)[:_LONGEST] or "failed"
    message = f"{test}: {told}" if test else told
    return Finding("", rule or exception_type(told), message, path, line, test=test, details=whole or text)


def spanning(finding: Finding, trace: str) -> Finding:
    """A failing test, from its first line to the statement that failed."""
    reached = line_in(finding.path, trace)
    return replace(finding, end_line=reached) if reached and reached > (finding.line or reached) else finding


def before_stack(text: str) -> str:
    """A JavaScript error without its frames or quoted source. Its first line seldom holds the values."""
    return re.split(r"\n[ \t]*+(?:at |(?:> *+)?\d+ \|)", text, maxsplit=1)[0]


def line_in(path: str | None, trace: str) -> int | None:
    """The line of the first frame in a trace that lies in a file of this name."""
    found = path and re.search(rf"(?<![\w.-]){re.escape(path.rpartition('/')[2])}(?::|\", line )(\d+)", trace)
    return int(found[1]) if found else None


def coverage_floors(text: str) -> list[Finding]:
    lines = (line for line in text.split("\n") if re.search(_COVERAGE, line))
    told = (re.sub(r"^(?:ERROR|Jest|# Error): ", "", line.strip()) for line in lines)
    return [Finding("", "coverage", message) for message in dict.fromkeys(told)]
