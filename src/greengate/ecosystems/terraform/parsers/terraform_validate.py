"""`terraform validate -json`, and OpenTofu's."""

from __future__ import annotations

import re
from typing import Any

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_UNINITIALISED = r"(?:terraform|tofu) init\b|there is no package for|provider plugins are not installed"


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    errors = [each for each in document["diagnostics"] if each["severity"] == "error"]
    for each in errors:
        if re.search(_UNINITIALISED, f"{each['summary']} {each.get('detail')}"):
            return ParsedOutput(trouble=each["summary"][:300], missing=True)
    findings = tuple(_finding(each, output) for each in errors)
    stopped = "what depends on an invalid block is never validated" if findings else None
    return explained(output, ParsedOutput(findings, stopped))


def _finding(diagnostic: Any, output: Output) -> Finding:
    finding = Finding("", "invalid", squash(f"{diagnostic['summary']}: {diagnostic.get('detail', '')}"))
    if not (span := diagnostic.get("range")):
        return finding
    start = span["start"]
    return replace(finding, path=output.locate(span["filename"]), line=start["line"], column=start["column"])
