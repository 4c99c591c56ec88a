"""`oxlint --format=json`."""

from __future__ import annotations

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import capped, json_in, option, paths_with, severity
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    findings = []
    for item in document["diagnostics"]:
        span = item["labels"][0]["span"] if item.get("labels") else {}
        rule, path = item.get("code", "syntax"), output.locate(item["filename"])
        level = severity(item["severity"])
        findings.append(
            Finding("", rule, item["message"], path, span.get("line"), span.get("column"), severity=level)
        )
    cap = "0" if "--deny-warnings" in output.argv else option(output, "--max-warnings")
    # Its threads finish in any order.
    findings.sort(key=lambda finding: (finding.path, finding.line or 0))
    return explained(output, ParsedOutput(capped(findings, cap), unread=paths_with(findings, "syntax")))
