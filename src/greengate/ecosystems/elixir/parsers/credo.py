"""`mix credo --format=json`."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: It passes over a file that does not parse, or that takes too long to, and may still exit with 0.
_EXCLUDED = r"Some source files (could not be parsed|were not parsed).*\n\s*((?: *\d+\) .+\n?)+)"


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    issues = document["issues"] if output.exit_code else ()
    findings = [
        Finding(
            "",
            each["check"],
            squash(each["message"]),
            output.locate(each["filename"]),
            each["line_no"],
            each["column"],
        )
        for each in issues
    ]
    unread: list[str] = []
    for why, listed in re.findall(_EXCLUDED, output.stderr):
        paths = [output.locate(name) for name in re.findall(r"\d\) (.+)", listed)]
        unread += paths
        findings += (Finding("", "syntax", "It does not parse.", path) for path in paths if "could" in why)
    return explained(output, ParsedOutput(tuple(findings), unread=tuple(unread)))
