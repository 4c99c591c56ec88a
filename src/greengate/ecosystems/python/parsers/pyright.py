"""`pyright --outputjson`, and basedpyright's."""

from __future__ import annotations

import re

from greengate.globs import join
from greengate.model import Finding
from greengate.text import decode
from greengate.tools.parsers.diagnostics import graded, json_in, ranged, severity
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    document = json_in(output.stdout)
    if output.exit_code > 1 or document is None or "could not be parsed" in output.stderr:
        return trouble(output, output.stderr)
    findings = (
        ranged(
            Finding(
                "",
                item.get("rule", "error"),
                item["message"].partition("\n")[0],
                output.locate(item["file"]),
                severity=severity(item["severity"]),
            ),
            item.get("range", {}),
        )
        for item in document["generalDiagnostics"]
    )
    return explained(output, ParsedOutput(graded(findings, warnings_block=_warnings_block(output))))


def _warnings_block(output: Output) -> bool:
    if "--warnings" in output.argv:
        return True
    if output.exit_code == 0 or not any("basedpyright" in word for word in output.argv):
        return False
    names = ("pyrightconfig.json", "pyproject.toml")
    settings = "".join(decode(output.files.read(join(output.dir, name)) or b"") for name in names)
    if explicit := re.search(r"failOnWarnings\W+(true|false)", settings):
        return explicit[1] == "true"
    return not re.search(r"typeCheckingMode\W+(?:off|basic|standard|strict)", settings)
