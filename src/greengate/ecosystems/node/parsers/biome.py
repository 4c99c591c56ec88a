"""`biome --reporter=github`: unlike its JSON, the same in every release that has it."""

from __future__ import annotations

import re
from urllib.parse import unquote

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import graded, paths_with, severity, squash
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_ANNOTATION = r"(?m)^::(\w+) title=([^,\n]*),file=(.*?),line=(\d+),endLine=\d+,col=(\d+),endColumn=\d+::(.*)"


def parse(output: Output) -> ParsedOutput:
    findings = [
        Finding("", diff.RULE, diff.MESSAGE, output.locate(unquote(path)), fixable=True)
        if rule == "format"
        else Finding(
            "",
            rule,
            squash(unquote(message)),
            output.locate(unquote(path)),
            int(line),
            int(column),
            severity=severity(level),
        )
        for level, rule, path, line, column, message in dict.fromkeys(re.findall(_ANNOTATION, output.stdout))
    ]
    blocking = graded(findings, warnings_block="--error-on-warnings" in output.argv)
    return explained(output, ParsedOutput(blocking, unread=paths_with(findings, "parse")))
