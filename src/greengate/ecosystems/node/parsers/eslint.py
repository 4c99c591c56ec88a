"""`eslint --format=json`."""

from __future__ import annotations

import json

from greengate.model import Finding, Severity
from greengate.tools.parsers.diagnostics import capped, option, paths_with, report, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    text = report(output)
    if output.exit_code > 1 or not text:
        return trouble(output)
    findings = [
        Finding(
            "",
            item.get("ruleId") or ("syntax" if item.get("fatal") else "directive"),
            squash(item["message"].partition("\n\n")[0]),
            output.locate(file["filePath"]),
            item.get("line") or None,
            item.get("column") or None,
            item.get("endLine"),
            item.get("endColumn"),
            Severity.ERROR if item["severity"] == 2 else Severity.WARNING,
            fixable="fix" in item,
        )
        for file in json.loads(text)
        for item in file["messages"]
        if not item["message"].startswith("File ignored ")
    ]
    blocking = capped(findings, option(output, "--max-warnings"))
    return explained(output, ParsedOutput(blocking, unread=paths_with(findings, "syntax")))
