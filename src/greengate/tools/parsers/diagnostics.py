"""What the parsers of linters and type checkers share."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from greengate.model import Finding, Severity
from greengate.tools.reading import Output
from greengate.values import replace

_JSON_OPENING = r'(?m)^(?:\{\s*+["}]|\[\s*+[{\]])'


def squash(text: str) -> str:
    return " ".join(text.split())


def number(text: str | None) -> int | None:
    return int(text) or None if text else None


def severity(word: str) -> Severity:
    known = {"warning": Severity.WARNING, "warn": Severity.WARNING, "error": Severity.ERROR}
    return known.get(word.lower(), Severity.NOTICE)


def report(output: Output, name: str = "") -> str:
    """What the tool wrote at `{report}`, or in the file of this name there. Empty if it wrote nothing."""
    written = (text for path, text in output.reports.items() if path.endswith(name))
    return next(written, output.stdout if output.as_written else "")


def option(output: Output, *names: str) -> str | None:
    """The last value that the command line gives an option."""
    value = None
    for word, following in zip(output.argv, (*output.argv[1:], ""), strict=True):
        name, equals, attached = word.partition("=")
        if name in names:
            value = attached if equals else following
    return value


def json_in(text: str) -> Any:
    """The one JSON document among the notices that a tool or its wrapper prints; None if there is none."""
    opening = re.compile(_JSON_OPENING)
    if not (start := opening.search(text)):
        return None
    document, end = json.JSONDecoder().raw_decode(text, start.start())
    if opening.search(text, end):
        raise ValueError("a second document follows")
    return document


def ranged(finding: Finding, span: Mapping[str, Any]) -> Finding:
    """A finding placed at a language server's range, which counts from 0."""
    if "start" not in span:
        return finding
    (line, column), (end_line, end_column) = (
        (span[end]["line"] + 1, span[end]["character"] + 1) for end in ("start", "end")
    )
    return replace(finding, line=line, column=column, end_line=end_line, end_column=end_column)


def graded(findings: Iterable[Finding], *, warnings_block: bool) -> tuple[Finding, ...]:
    """Errors and warnings, the latter as errors where they make the tool fail."""
    return tuple(
        replace(finding, severity=Severity.ERROR) if warnings_block else finding
        for finding in findings
        if finding.severity is not Severity.NOTICE
    )


def capped(findings: list[Finding], cap: str | None) -> tuple[Finding, ...]:
    """As `graded`, for a tool that fails with more than `cap` warnings."""
    warnings = sum(finding.severity is Severity.WARNING for finding in findings)
    return graded(findings, warnings_block=cap is not None and 0 <= int(cap) < warnings)


def paths_with(findings: Iterable[Finding], *rules: str) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(finding.path for finding in findings if finding.path and finding.rule in rules)
    )
