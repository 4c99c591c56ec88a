"""`phpstan --error-format=json`. After a syntax error it reports nothing else."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    findings = [
        Finding(
            "",
            each.get("identifier") or "error",
            each["message"],
            # A trait is analysed once for each class that uses it.
            output.locate(path.partition(" (in context of")[0]),
            each.get("line") or None,
        )
        for path, file in (document["files"] or {}).items()
        for each in file["messages"]
    ]
    findings += (Finding("", "error", message) for message in document["errors"])
    fatal = next(
        (each for each in findings if each.message.startswith(("Syntax error", "Internal error"))), None
    )
    cut = re.search("Result is incomplete because of severe errors", output.stderr)
    stopped = fatal.message[:200] if fatal else cut[0] if cut else None
    return explained(output, ParsedOutput(tuple(findings), stopped))
