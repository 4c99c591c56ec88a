"""`pylint --output-format=json`. Any message but a note lowers its score, and so counts as an error."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, paths_with
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

_SETUP = ("bad-plugin-value", "bad-configuration-section", "config-parse-error", "fatal")


def parse(output: Output) -> ParsedOutput:
    if (items := json_in(output.stdout)) is None:
        return trouble(output)
    if broken := [item["message"] for item in items if item["symbol"] in _SETUP]:
        return trouble(output, broken[0])
    findings = tuple(
        Finding(
            "",
            item["symbol"],
            _message(item["message"]),
            output.locate(item["path"]),
            item["line"] or None,
            (item["column"] or 0) + 1,
        )
        for item in items
        # Above the project's `fail-under` score, nothing blocks.
        if output.exit_code and item["type"] != "info"
    )
    return explained(
        output, ParsedOutput(findings, unread=paths_with(findings, "syntax-error", "astroid-error"))
    )


def _message(text: str) -> str:
    """The first line and, for duplicate code, the modules that share it."""
    return " ".join([text.partition("\n")[0], *re.findall(r"(?m)^==([\w.]+):", text)])
