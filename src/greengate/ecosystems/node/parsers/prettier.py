"""`prettier --check`, which only names files."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import number, paths_with
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

_UNPARSED = r"(?m)^\[error\] (\S.*?): (\w*Error\b.*?)(?: \((\d+):(\d+)\))?$"


def parse(output: Output) -> ParsedOutput:
    errors = [
        Finding("", "syntax", message, output.locate(path), number(line), number(column))
        for path, message, line, column in re.findall(_UNPARSED, output.printed)
    ]
    # Before 2.1 it takes the first file for that option's value.
    if (output.exit_code > 1 and not errors) or "unknown option --ignore-unknown" in output.printed:
        return trouble(output)
    # Its other warnings are sentences, and a file's name has an extension or is in the tree.
    named = (output.locate(name) for name in re.findall(r"(?m)^\[warn\] (.+)", output.printed))
    findings = [
        Finding("", diff.RULE, diff.MESSAGE, path)
        for path in named
        if path in output.files.paths or re.fullmatch(r"\S+\.\w+", path)
    ]
    return explained(output, ParsedOutput((*findings, *errors), unread=paths_with(errors, "syntax")))
