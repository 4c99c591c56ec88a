"""`srb tc`. An error's line ends with the address of its code; the indented places under it only explain."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_ERROR = r"(?m)^([^\s:][^:\n]*+):(\d+): (.*) https://srb\.help/(\d+)$"


def parse(output: Output) -> ParsedOutput:
    findings = tuple(
        Finding("", code, message, output.locate(path), int(line))
        for path, line, message, code in re.findall(_ERROR, output.printed)
    )
    # The parser's errors are numbered from 2000.
    unread = tuple(each.path for each in findings if each.path and each.rule.startswith("2"))
    total = re.search(r"(?m)^Errors: (\d+)", output.printed)
    stopped = "it counts more errors than could be read" if total and int(total[1]) > len(findings) else None
    return explained(output, ParsedOutput(findings, stopped, unread))
