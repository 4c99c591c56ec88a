"""`dart format --output=none`, which names the files that it would change."""

from __future__ import annotations

import re

from greengate.tools.parsers.patterns import matching, unformatted
from greengate.tools.reading import Output, ParsedOutput

_SYNTAX = r"^line (?P<line>\d+), column (?P<column>\d+) of (?P<path>.{1,1000}?\.dart): (?P<message>.+)"


def parse(output: Output) -> ParsedOutput:
    changed = re.findall(r"(?m)^Changed (.+)", output.stdout)
    return unformatted(output, changed, matching(output, _SYNTAX, "syntax"), stops=False)
