"""`shfmt -d`, which exits with 1 for a diff and for a syntax error alike."""

from __future__ import annotations

from greengate.tools.parsers import diff
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    return diff.with_syntax_errors(output, r"^(?P<path>[^:\n]+):(?P<line>\d+):\d+: (?P<message>.*)", fatal=2)
