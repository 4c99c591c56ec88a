"""`deno lint --json`."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import unquote

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, paths_with
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    findings = (
        *(_finding(each, output) for each in document["diagnostics"]),
        *(syntax_error(output.locate(each["file_path"]), each["message"]) for each in document["errors"]),
    )
    return explained(output, ParsedOutput(findings, unread=paths_with(findings, "syntax")))


def locate(url: str, output: Output) -> str:
    return output.locate(unquote(url.removeprefix("file://")) if url.startswith("file:") else url)


def syntax_error(path: str, text: str) -> Finding:
    line = re.search(r"file://\S{1,2000}?:(\d+):\d+", text)
    message = text.strip().partition("\n")[0].partition(" at file:")[0]
    return Finding("", "syntax", message, path, line and int(line[1]))


def _finding(each: dict[str, Any], output: Output) -> Finding:
    # A finding about a whole file has no range.
    start = (each.get("range") or {}).get("start", {"line": None, "col": None})
    column = None if start["col"] is None else start["col"] + 1
    return Finding("", each["code"], each["message"], locate(each["filename"], output), start["line"], column)
