"""flake8's default format."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import number, paths_with
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    findings = tuple(
        Finding("", rule, message, output.locate(path), number(line), number(column))
        for path, line, column, rule, message in re.findall(
            r"(?m)^(.+?):(\d+):(\d+): (\w+) (.*)", output.stdout
        )
    )
    return explained(output, ParsedOutput(findings, unread=paths_with(findings, "E999", "E902")))
