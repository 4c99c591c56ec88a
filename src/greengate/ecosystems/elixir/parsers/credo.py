"""`mix credo --format=json`."""

from __future__ import annotations

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    issues = document["issues"] if output.exit_code else ()
    findings = (
        Finding(
            "",
            each["check"],
            squash(each["message"]),
            output.locate(each["filename"]),
            each["line_no"],
            each["column"],
        )
        for each in issues
    )
    return explained(output, ParsedOutput(tuple(findings)))
