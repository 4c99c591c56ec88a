"""`staticcheck -f=json`: one object a line."""

from __future__ import annotations

import json

from greengate.ecosystems.go.parsers import go_build
from greengate.model import Finding
from greengate.tools.parsers.diagnostics import severity
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    findings: list[Finding] = []
    stopped = None
    for issue in (json.loads(line) for line in output.stdout.split("\n") if line.startswith("{")):
        rule, message, place = issue["code"], issue["message"], issue["location"]
        if rule == "config" or (rule == "compile" and lacking(message)):
            return trouble(output, message)
        if rule == "compile":
            stopped = "a package that does not compile is not analysed"
            if compiled := go_build.diagnostics(output, message.partition("\n")[2], rule):
                findings += compiled
                continue
        path = output.locate(place["file"]) if place["file"] else None
        text, level = go_build.without_places(message), severity(issue["severity"])
        findings.append(Finding("", rule, text, path, place["line"], place["column"] or None, severity=level))
    return explained(output, ParsedOutput(tuple(dict.fromkeys(findings)), stopped))
