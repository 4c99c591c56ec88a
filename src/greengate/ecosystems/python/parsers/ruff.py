"""`ruff check --output-format=json`."""

from __future__ import annotations

from typing import Any

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, paths_with
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (items := json_in(output.stdout)) is None:
        return trouble(output)
    findings = tuple(_finding(output, item) for item in items) if output.exit_code else ()
    return explained(
        output, ParsedOutput(findings, unread=paths_with(findings, "invalid-syntax", "E999", "E902"))
    )


def _finding(output: Output, item: dict[str, Any]) -> Finding:
    start, end = (item[key] or {} for key in ("location", "end_location"))
    return Finding(
        "",
        item["code"] or item.get("name") or "invalid-syntax",
        item["message"],
        output.locate(item["filename"]),
        start.get("row"),
        start.get("column"),
        end.get("row"),
        end.get("column"),
        cell=item.get("cell"),
        fixable=bool(item.get("fix"))
        and item["fix"].get("applicability", "safe").lower() in ("safe", "automatic"),
    )
