"""`tflint --format=json`. Any issue fails it, whatever its severity."""

from __future__ import annotations

from typing import Any

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    if unplaced := [each["message"] for each in document["errors"] if not each.get("range")]:
        return trouble(output, unplaced[0])
    issues = [_finding(each["rule"]["name"], each, output) for each in document["issues"]]
    errors = [_finding("syntax", each, output) for each in document["errors"]]
    stopped = "it lints nothing in a module that it cannot load" if errors else None
    return explained(output, ParsedOutput((*issues, *errors) if output.exit_code else (), stopped))


def _finding(rule: str, issue: Any, output: Output) -> Finding:
    name, start = issue["range"]["filename"], issue["range"]["start"]
    path = output.locate(name) if name else None
    return Finding("", rule, squash(issue["message"]), path, start["line"] or None, start["column"] or None)
