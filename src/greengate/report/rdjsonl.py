"""reviewdog's diagnostic format, one JSON object a line."""

from __future__ import annotations

from greengate.model import Finding, Severity, Verdict
from greengate.report.entries import findings, message, remarks, text
from greengate.report.json_text import dumps

_SEVERITIES = {Severity.ERROR: "ERROR", Severity.WARNING: "WARNING", Severity.NOTICE: "INFO"}


def render(verdict: Verdict) -> str:
    # reviewdog comments on places, so a note or a skipped check would have nowhere to go.
    failures = [remark for remark in remarks(verdict) if remark.severity is not Severity.NOTICE]
    return "".join(dumps(_diagnostic(finding)) for finding in (*failures, *findings(verdict)))


def _diagnostic(finding: Finding) -> dict[str, object]:
    location: dict[str, object] = {"path": text(finding.path or ".")}
    if finding.path and finding.line:
        span = {"start": _position(finding, finding.line, finding.column)}
        if finding.end_line:
            span["end"] = _position(finding, finding.end_line, finding.end_column)
        location["range"] = span
    return {
        "message": message(finding),
        "location": location,
        "severity": _SEVERITIES[finding.severity],
        "source": {"name": text(finding.source)},
        "code": {"value": text(finding.rule)},
    }


def _position(finding: Finding, line: int, column: int | None) -> dict[str, int]:
    if not column:
        return {"line": line}
    # reviewdog counts UTF-8 bytes; the excerpt tells how many precede the column.
    before = (finding.excerpt or "")[: column - 1] if line == finding.line else ""
    return {"line": line, "column": column + len(before.encode(errors="replace")) - len(before)}
