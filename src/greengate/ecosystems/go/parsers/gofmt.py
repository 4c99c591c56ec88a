"""`gofmt -d`, which before Go 1.26 exits with 0 whatever it would rewrite."""

from __future__ import annotations

from greengate.tools.parsers import diff
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    return diff.with_syntax_errors(output, r"^(?P<path>.+?\.go):(?P<line>\d+):\d+: (?P<message>.*)", fatal=2)
