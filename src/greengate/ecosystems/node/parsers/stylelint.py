"""`stylelint --formatter=json`."""

from __future__ import annotations

import json

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import capped, option, paths_with, report, severity
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    files = json.loads(report(output) or "[]")
    if invalid := [item["text"] for file in files for item in file["invalidOptionWarnings"]]:
        return trouble(output, invalid[0])
    findings = [
        Finding(
            "",
            item["rule"],
            item["text"].removesuffix(f" ({item['rule']})"),
            output.locate(file["source"]),
            item.get("line"),
            item.get("column"),
            severity=severity(item["severity"]),
        )
        for file in files
        for item in file["warnings"]
    ]
    blocking = capped(findings, option(output, "--max-warnings", "--mw"))
    return explained(output, ParsedOutput(blocking, unread=paths_with(findings, "CssSyntaxError")))
