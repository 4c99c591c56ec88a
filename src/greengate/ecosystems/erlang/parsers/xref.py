"""`rebar3 xref`."""

from __future__ import annotations

import re

from greengate.ecosystems.erlang.parsers import erlc
from greengate.model import Finding
from greengate.tools.parsers.patterns import AT, matching
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    lines = re.findall(r"(?m)^(?:===> )?+(.*) \(Xref\)$", output.printed)
    told = [line for line in lines if "Warning: " in line]
    if not told:
        return erlc.parse(output)
    # A function that is only undefined has no place.
    unplaced = (
        Finding("", "xref", line.removeprefix("Warning: ")) for line in told if line.startswith("Warning: ")
    )
    return ParsedOutput(
        (*matching(output, rf"^{AT}: Warning: (?P<message>.+)", "xref", "\n".join(told)), *unplaced)
    )
