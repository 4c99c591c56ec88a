"""`stylua --check --output-format=json`: a line for each file, and its syntax errors on stderr."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import paths_with
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    findings: list[Finding] = []
    for line in output.stdout.split("\n"):
        if line.startswith("{"):
            findings += _lines(json.loads(line), output)
    errors = [
        Finding(
            "", "syntax", each["message"], output.locate(each["filename"]), each["location"]["start_line"]
        )
        for line in output.stderr.split("\n")
        if line.startswith('[{"filename"')
        for each in json.loads(line)
    ]
    if output.exit_code == 2 and not errors:
        return trouble(output)
    return explained(output, ParsedOutput((*findings, *errors), unread=paths_with(errors, "syntax")))


def _lines(file: Any, output: Output) -> Iterator[Finding]:
    spans = (range(each["original_start_line"], each["original_end_line"] + 1) for each in file["mismatches"])
    for line in sorted({line for span in spans for line in span}):
        yield Finding("", diff.RULE, diff.MESSAGE, output.locate(file["file"]), line + 1)
