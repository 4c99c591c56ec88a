"""`zig fmt --check`, which lists files."""

from __future__ import annotations

from greengate.tools.parsers.patterns import AT, matching, unformatted
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    syntax = matching(output, rf"^{AT}: error: (?P<message>.+)", "syntax")
    return unformatted(output, output.stdout.split("\n"), syntax, stops=False)
