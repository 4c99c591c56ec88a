"""SARIF 2.1, from a report or from stdout."""

from __future__ import annotations

from typing import Any
from urllib.parse import unquote

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import graded, json_in, report, severity, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(report(output) or output.stdout)) is None:
        return trouble(output)
    results = (result for run in document["runs"] for result in run.get("results") or ())
    findings = (_finding(output, result) for result in results if not result.get("suppressions"))
    return explained(output, ParsedOutput(graded(findings, warnings_block=False)))


def _finding(output: Output, result: dict[str, Any]) -> Finding:
    place = (result.get("locations") or [{}])[0].get("physicalLocation", {})
    uri, region = place.get("artifactLocation", {}).get("uri"), place.get("region", {})
    return Finding(
        "",
        result.get("ruleId") or "error",
        squash(result["message"].get("text", "")),
        uri and output.locate(unquote(uri.removeprefix("file://"))),
        region.get("startLine"),
        region.get("startColumn"),
        region.get("endLine"),
        region.get("endColumn"),
        severity=severity(result.get("level", "warning")),
    )
