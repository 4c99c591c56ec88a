"""`black --diff`."""

from __future__ import annotations

from greengate.tools.parsers import diff
from greengate.tools.reading import Output, ParsedOutput

# Older releases write `cannot format PATH: Cannot parse: LINE:COLUMN`.
_UNPARSED = (
    r"^error: cannot (?:format|parse[^:\n]*:) (?P<path>.+?)(?:: Cannot parse[^:\n]*: |:)(?P<line>\d+):\d+"
    r"(?P<message>)"
)


def parse(output: Output) -> ParsedOutput:
    return diff.with_syntax_errors(output, _UNPARSED, fatal=123)
