"""Checkstyle XML, from a report or from stdout."""

from __future__ import annotations

from xml.etree import ElementTree

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import graded, number, report, severity, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    text = (report(output) or output.stdout).strip()
    if not text.startswith("<"):
        return trouble(output)
    findings = (
        Finding(
            "",
            error.get("source", "error"),
            squash(error.get("message", "")),
            output.locate(file.attrib["name"]),
            number(error.get("line")),
            number(error.get("column")),
            severity=severity(error.get("severity", "error")),
        )
        for file in ElementTree.fromstring(text).iter("file")
        for error in file.iter("error")
    )
    return explained(output, ParsedOutput(graded(findings, warnings_block=False)))
