"""`shellcheck --format=json1`. A comment of any level makes it fail."""

from __future__ import annotations

from greengate.model import Finding
from greengate.tools.parsers.diagnostics import json_in, paths_with
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: With these it gives up on a file.
_UNPARSED = ("SC1071", "SC1072", "SC1073")


def parse(output: Output) -> ParsedOutput:
    if (document := json_in(output.stdout)) is None:
        return trouble(output)
    findings = tuple(
        Finding(
            "",
            f"SC{each['code']}",
            each["message"],
            output.locate(each["file"]),
            *(each[key] for key in ("line", "column", "endLine", "endColumn")),
        )
        for each in document["comments"]
    )
    return explained(output, ParsedOutput(findings, unread=paths_with(findings, *_UNPARSED)))
