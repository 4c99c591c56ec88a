"""Azure Pipelines: issues as logging commands. It has no level for a notice."""

from __future__ import annotations

from greengate.model import Finding, Severity, Verdict
from greengate.report.entries import inert, message, text, title
from greengate.report.log_commands import render_log

_DATA = str.maketrans({"%": "%AZP25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({";": "%3B", "]": "%5D"})


def render(verdict: Verdict) -> str:
    return render_log(verdict, {Severity.ERROR: "error", Severity.WARNING: "warning"}, _issue)


def _issue(level: str, finding: Finding) -> str:
    line = finding.line if finding.path else None
    properties = {
        "type": level,
        "sourcepath": finding.path,
        "linenumber": line,
        "columnnumber": line and finding.column,
        "code": title(finding),
    }
    listed = "".join(
        f"{key}={text(str(value)).translate(_PROPERTY)};" for key, value in properties.items() if value
    )
    return "##vso[" + inert(f"task.logissue {listed}]{message(finding).translate(_DATA)}")
