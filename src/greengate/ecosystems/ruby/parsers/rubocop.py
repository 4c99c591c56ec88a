"""RuboCop's JSON, which Standard prints too. By default any offence above `info` makes it fail."""

from __future__ import annotations

import json

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import option, paths_with, report
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: The first letters of its severities, the mildest first.
_LEVELS = "ircwef"


def parse(output: Output) -> ParsedOutput:
    if not (text := report(output)):
        return trouble(output)
    lowest = max(0, _LEVELS.find((option(output, "--fail-level") or "r")[0].lower()))
    findings = tuple(
        Finding(
            "",
            each["cop_name"],
            each["message"].partition("\n")[0].removeprefix(f"{each['cop_name']}: "),
            output.locate(file["path"]),
            each["location"]["line"],
            each["location"]["column"],
            fixable=bool(each.get("correctable")),
        )
        for file in json.loads(text)["files"]
        for each in file["offenses"]
        if output.exit_code and _LEVELS.index(each["severity"][0]) >= lowest
    )
    return explained(output, ParsedOutput(findings, unread=paths_with(findings, "Lint/Syntax")))
