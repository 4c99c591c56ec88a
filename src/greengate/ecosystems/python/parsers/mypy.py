"""mypy's plain lines."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import number
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

_ERROR = r"(?m)^(.+?\.pyi?)(?::(\d+))?(?::(\d+))?(?::\d+:\d+)?: error: (.*?)(?:  \[([\w-]+)\])?$"


def parse(output: Output) -> ParsedOutput:
    if "error: INTERNAL ERROR" in output.printed:
        return trouble(output)
    findings = tuple(
        Finding("", rule or "error", message, output.locate(path), number(line), number(column))
        for path, line, column, message, rule in re.findall(_ERROR, output.printed)
    )
    stopped = "an error kept mypy from checking the rest" if output.exit_code == 2 else None
    return explained(output, ParsedOutput(findings, stopped))
