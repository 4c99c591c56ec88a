"""The diffs of `terraform fmt` and `tofu fmt`."""

from __future__ import annotations

import re

from greengate.tools.parsers import diff
from greengate.tools.parsers.patterns import matching
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_SYNTAX = r"^Error: (?P<message>.+)\n\n  on (?P<path>.{1,1000}?) line (?P<line>\d+)"


def parse(output: Output) -> ParsedOutput:
    errors = matching(output, _SYNTAX, "syntax")
    lines = diff.findings_in(replace(output, stdout=re.sub(r"(?m)^--- old/", "--- ", output.stdout)))
    if output.exit_code == 2 and not errors:
        return trouble(output)
    stopped = "it stops at a file that it cannot parse" if errors else None
    return explained(output, ParsedOutput((*lines, *errors), stopped))
