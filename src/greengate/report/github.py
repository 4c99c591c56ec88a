"""GitHub Actions: annotations as workflow commands, and the job summary."""

from __future__ import annotations

from greengate.model import Finding, Severity, Verdict
from greengate.report import markdown
from greengate.report.entries import inert, located, shortened, text, title
from greengate.report.log_commands import render_log

_MESSAGE_LIMIT = 4096
#: GitHub drops a summary of over 1 MiB whole. This leaves room for what else the step wrote.
_SUMMARY_LIMIT = 1_000_000
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(verdict: Verdict) -> str:
    return render_log(verdict, {severity: severity for severity in Severity}, _annotation)


def summary(verdict: Verdict) -> str:
    """Markdown for `$GITHUB_STEP_SUMMARY`, with the findings beyond the cap on annotations too."""
    return markdown.render(verdict, limit=_SUMMARY_LIMIT)


def _annotation(level: str, finding: Finding) -> str:
    line = finding.line if finding.path else None
    # GitHub drops the columns of an annotation that spans lines.
    column = finding.column if line and finding.end_line in (None, line) else None
    properties = {
        "file": finding.path,
        "line": line,
        "endLine": line and finding.end_line,
        "col": column,
        "endColumn": column and finding.end_column,
        "title": shortened(title(finding), 255),
    }
    listed = ",".join(
        f"{key}={text(str(value)).translate(_PROPERTY)}" for key, value in properties.items() if value
    )
    return inert(f"::{level} {listed}::{shortened(located(finding), _MESSAGE_LIMIT).translate(_DATA)}")
