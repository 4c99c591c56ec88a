"""`phpstan --error-format=json`. After a syntax error it reports nothing else."""

from __future__ import annotations

import json

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_object
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, Reading


def parse(output: Output) -> Reading:
    if not (text := json_object(output.stdout)):
        return trouble(output)
    data, _ = json.JSONDecoder().raw_decode(text)
    findings = [
        Finding(
            "",
            each.get("identifier") or "error",
            each["message"],
            # A trait is analysed once for each class that uses it.
            output.locate(path.partition(" (in context of")[0]),
            each.get("line") or None,
        )
        for path, file in (data["files"] or {}).items()
        for each in file["messages"]
    ]
    findings += (Finding("", "error", message) for message in data["errors"])
    fatal = next(
        (each for each in findings if each.message.startswith(("Syntax error", "Internal error"))), None
    )
    return explained(output, Reading(tuple(findings), stopped=fatal.message[:200] if fatal else None))
