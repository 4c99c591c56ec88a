"""`hlint --json`. Any hint fails it, whatever its severity."""

from __future__ import annotations

from typing import Any

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, paths_with, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (hints := json_in(output.stdout)) is None:
        return trouble(output)
    findings = [_finding(each, output) for each in hints if each["severity"] != "Ignore"]
    return explained(output, ParsedOutput(tuple(findings), unread=paths_with(findings, "syntax")))


def _finding(hint: Any, output: Output) -> Finding:
    rule = "syntax" if hint["hint"].startswith("Parse error") else hint["hint"]
    instead = squash(hint["to"] or "")
    # A long suggestion repeats the code around it, and would change with any edit there.
    message = hint["hint"] + (f": perhaps `{instead}`" if 0 < len(instead) <= 40 else "")
    return Finding("", rule, message, output.locate(hint["file"]), hint["startLine"], hint["startColumn"])
