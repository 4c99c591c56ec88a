"""Perl::Critic, in the format that its entry asks for."""

from __future__ import annotations

from greengate.tools.parsers.diagnostics import paths_with
from greengate.tools.parsers.patterns import AT, matching
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_UNPARSED = r'^Problem while critiquing "(?P<path>[^"\n]+)": (?P<message>.+)'


def parse(output: Output) -> ParsedOutput:
    findings = [
        *matching(output, rf"^{AT}:(?P<rule>\w+(?:::\w+)*+):(?P<message>.+)"),
        *matching(output, _UNPARSED, "syntax"),
    ]
    return explained(output, ParsedOutput(tuple(findings), unread=paths_with(findings, "syntax")))
