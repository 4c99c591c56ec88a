"""`luacheck --formatter=plain --codes`."""

from __future__ import annotations

from greengate.tools.parsers.diagnostics import paths_with
from greengate.tools.parsers.patterns import AT, matching
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    findings = matching(output, rf"^{AT}: \((?P<rule>[EW]\d+)\) (?P<message>.+)")
    return explained(output, ParsedOutput(tuple(findings), unread=paths_with(findings, "E011")))
