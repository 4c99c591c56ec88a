"""The diffs of Ormolu and Fourmolu: a file's name, then hunks whose lines are indented by two."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import paths_with
from greengate.tools.parsers.patterns import AT, matching
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_SYNTAX = rf"^{AT}[\d-]*+\n  The GHC parser.*\n +(?P<message>.+)"
_HUNK = r"(?m)^(?:([^\s@+-].*)\n)?@@ -(\d+),\d+ \+\d+,\d+ @@\n((?:[ +-].*\n|\n)*+)"


def parse(output: Output) -> ParsedOutput:
    findings = matching(output, _SYNTAX, "syntax")
    unread, path = paths_with(findings, "syntax"), ""
    for name, start, body in re.findall(_HUNK, f"{output.printed.rstrip()}\n"):
        path = output.locate(name) if name else path
        lines = diff.rewritten(int(start), [line or " " for line in body.removesuffix("\n").split("\n")])
        findings += (Finding("", diff.RULE, diff.MESSAGE, path, line) for line in lines)
    return explained(output, ParsedOutput(tuple(findings), unread=unread))
