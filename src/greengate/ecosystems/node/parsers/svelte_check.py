"""`svelte-check --output machine-verbose`."""

from __future__ import annotations

import json
import re

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import graded, ranged, severity
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    start = re.search(r'(?m)^\d+ START (".*")', output.stdout)
    if not start or not re.search(r"(?m)^\d+ COMPLETED ", output.stdout):
        return trouble(output)
    findings = (
        ranged(
            Finding(
                "",
                str(item.get("code", "error")),
                item["message"].partition("\n")[0],
                output.locate(f"{json.loads(start[1])}/{item['filename']}"),
                severity=severity(item["type"]),
            ),
            item,
        )
        for item in map(json.loads, re.findall(r"(?m)^\d+ (\{.*)", output.stdout))
    )
    return explained(
        output, ParsedOutput(graded(findings, warnings_block="--fail-on-warnings" in output.argv))
    )
