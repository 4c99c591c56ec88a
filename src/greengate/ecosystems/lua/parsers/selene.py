"""`selene --display-style=quiet`."""

from __future__ import annotations

from greengate.tools.parsers.diagnostics import paths_with
from greengate.tools.parsers.patterns import AT, matching
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    levels = "error" if "--allow-warnings" in output.argv else "error|warning"
    findings = matching(output, rf"^{AT}: (?:{levels})\[(?P<rule>\w+)\]: (?P<message>.+)")
    return explained(output, ParsedOutput(tuple(findings), unread=paths_with(findings, "parse_error")))
