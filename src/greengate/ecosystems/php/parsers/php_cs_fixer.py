"""The JSON of PHP CS Fixer and of Pint, which holds a diff for each file."""

from __future__ import annotations

import re
from dataclasses import replace

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import json_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: Pint leaves a file that it cannot parse out of its report.
_ERROR = r"(?m)^ *ERROR +(.{1,1000}?\.php): (.+)"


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
    for printed, message in re.findall(_ERROR, output.stderr):
        line = re.search(r"on line (\d+)", message)
        unread.append(output.locate(printed))
        findings.append(Finding("", "syntax", message, unread[-1], int(line[1]) if line else None))
    return explained(output, ParsedOutput(tuple(findings), unread=tuple(unread)))
