"""`mix credo --format=json`."""

from __future__ import annotations

import json

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_object, squash
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, Reading


def parse(output: Output) -> Reading:
    if not (text := json_object(output.stdout)):
        return trouble(output)
    issues = json.JSONDecoder().raw_decode(text)[0]["issues"] if output.exit_code else ()
    findings = (
        Finding(
            "",
            each["check"],
            squash(each["message"]),
            output.locate(each["filename"]),
            each["line_no"],
            each["column"],
        )
        for each in issues
    )
    return explained(output, Reading(tuple(findings)))
