"""`dotnet format --verify-no-changes`."""

from __future__ import annotations

import re

from greengate.tools.parsers import build, diff
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_FORM = (
    r"(?P<path>.+?)\((?P<line>\d+),(?P<column>\d+)\): (?:error|warning|info) (?P<rule>\w+): (?P<message>.+)"
)
_LAYOUT = ("WHITESPACE", "ENDOFLINE")


def parse(output: Output) -> ParsedOutput:
    # It passes a project that it could not load.
    if skipped := re.search(r"Required references did not load.*|Could not format '.*", output.printed):
        return ParsedOutput(trouble=skipped[0][:300], missing=True)
    if output.exit_code == 0:
        return ParsedOutput()
    # Its words for a gap count the characters, and so change with the line's indentation.
    findings = dict.fromkeys(
        replace(finding, rule=diff.RULE, message=diff.MESSAGE, column=None)
        if finding.rule in _LAYOUT
        else finding
        for finding in build.errors(output, (_FORM,))
    )
    return ParsedOutput(tuple(findings)) if findings else build.failed(output)
