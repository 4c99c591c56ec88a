"""The JSON of PHP CS Fixer and of Pint, which holds a diff for each file."""

from __future__ import annotations

from dataclasses import replace

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import json_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    findings: list[Finding] = []
    unread = []
    for file in document.get("files", ()):
        path = output.locate(file.get("name") or file["path"])
        lines = [
            replace(each, path=path)
            for each in diff.findings_in(replace(output, stdout=file.get("diff", "")))
        ]
        findings += lines or [Finding("", diff.RULE, diff.MESSAGE, path)]
        unread += [] if lines else [path]
    return explained(output, ParsedOutput(tuple(findings), unread=tuple(unread)))
