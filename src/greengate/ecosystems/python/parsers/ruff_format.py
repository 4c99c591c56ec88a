"""`ruff format --diff`."""

from __future__ import annotations

from greengate.tools.parsers import diff
from greengate.tools.reading import Output, ParsedOutput

_UNPARSED = (
    r"^error: Failed to parse (?P<path>.+?):(?:cell (?P<cell>\d+):)?(?P<line>\d+):\d+: (?P<message>.*)"
)


def parse(output: Output) -> ParsedOutput:
    return diff.with_syntax_errors(output, _UNPARSED, fatal=2)
