"""golangci-lint's JSON."""

from __future__ import annotations

import json

from greengate.ecosystems.go.parsers import go_build
from greengate.model import Finding
from greengate.tools.parsers.diagnostics import report
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    text = report(output)
    if output.exit_code > 1 or not text:
        return trouble(output)
    findings: list[Finding] = []
    stopped = None
    for issue in json.loads(text)["Issues"] or ():
        linter, message, place = issue["FromLinter"], issue["Text"], issue["Pos"]
        if linter == "typecheck":
            if lacking(message):
                return trouble(output, message)
            stopped = "no linter runs while a package does not compile"
            if compiled := go_build.diagnostics(output, message.partition("\n")[2], linter):
                findings += compiled
                continue
        path, line, column = output.locate(place["Filename"]), place["Line"] or None, place["Column"] or None
        fixable = bool(issue.get("SuggestedFixes") or issue.get("Replacement"))
        findings.append(
            Finding("", linter, go_build.without_places(message), path, line, column, fixable=fixable)
        )
    return explained(output, ParsedOutput(tuple(dict.fromkeys(findings)), stopped))
