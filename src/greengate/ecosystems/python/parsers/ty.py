"""`ty check --output-format=concise`."""

from __future__ import annotations

import re

from greengate.globs import join
from greengate.model import Finding
from greengate.text import decode
from greengate.tools.parsers.diagnostics import graded, number, severity
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

_LINE = r"(?m)^(.+?)(?:(?::cell (\d+))?:(\d+):(\d+))?: (error|warning)\[([\w-]+)\] (.*)"


def parse(output: Output) -> ParsedOutput:
    if output.exit_code > 1:
        return trouble(output)
    findings = (
        Finding(
            "",
            rule,
            message,
            output.locate(path),
            number(line),
            number(column),
            severity=severity(level),
            cell=number(cell),
        )
        for path, cell, line, column, level, rule, message in re.findall(_LINE, output.stdout)
    )
    names = ("ty.toml", "pyproject.toml")
    settings = "".join(decode(output.files.read(join(output.dir, name)) or b"") for name in names)
    lenient = "--exit-zero-on-warning" in output.argv or re.search(r"error-on-warning\W+false", settings)
    return explained(
        output, ParsedOutput(graded(findings, warnings_block=output.exit_code == 1 and not lenient))
    )
