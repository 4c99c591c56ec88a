"""The JSON report of PHP_CodeSniffer. Warnings make it fail too, unless it is told otherwise."""

from __future__ import annotations

import json

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import paths_with, report
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if not (text := report(output)).strip():
        return trouble(output)
    findings = tuple(
        Finding(
            "",
            each["source"],
            each["message"],
            output.locate(path),
            each["line"],
            each["column"],
            fixable=bool(each.get("fixable")),
        )
        for path, file in (json.loads(text)["files"] or {}).items()
        for each in file["messages"]
        if output.exit_code
    )
    unread = paths_with(findings, "Internal.Exception", "Internal.Tokenizer.Exception")
    return explained(output, ParsedOutput(findings, unread=unread))
