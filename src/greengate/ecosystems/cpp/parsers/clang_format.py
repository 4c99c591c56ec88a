"""`clang-format --dry-run`, which warns once for each gap that it would change."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_VIOLATION = r"(?m)^(.{1,1000}?):(\d+):\d+: (?:error|warning): code should be clang-formatted"


def parse(output: Output) -> ParsedOutput:
    lines = dict.fromkeys(re.findall(_VIOLATION, output.stderr))
    findings = (Finding("", diff.RULE, diff.MESSAGE, output.locate(path), int(line)) for path, line in lines)
    return explained(output, ParsedOutput(tuple(findings)))
