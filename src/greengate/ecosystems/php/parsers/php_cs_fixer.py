"""The JSON of PHP CS Fixer and of Pint, which holds a diff for each file."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import json_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

#: Both leave a file that they cannot parse out of the report. Pint gives a line to each, and the other a list.
_UNPARSED = r"during linting before fixing:\n((?: *\d+\) .+\n?)+)"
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
    listed = re.findall(r"\d\) (.+)", "".join(re.findall(_UNPARSED, output.stderr)))
    unparsed = [*re.findall(_ERROR, output.stderr), *((name, "It does not parse.") for name in listed)]
    for printed, message in unparsed:
        line = re.search(r"on line (\d+)", message)
        unread.append(output.locate(printed))
        findings.append(Finding("", "syntax", message, unread[-1], int(line[1]) if line else None))
    return explained(output, ParsedOutput(tuple(findings), unread=tuple(unread)))
