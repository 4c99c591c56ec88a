"""`cargo fmt --check`: hunks under headers of its own."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_UNPARSED = r"^error(?:\[\w+\])?: (.+)\n *--> (.+\.rs):(\d+):\d+$"


def parse(output: Output) -> ParsedOutput:
    _, *parts = re.split(r"(?m)^Diff in (.+?)(?::| at line )(\d+):\n", output.stdout)
    findings = [
        Finding("", diff.RULE, diff.MESSAGE, output.locate(path), line)
        for path, start, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        for line in diff.rewritten(int(start), re.findall(r"(?m)^[-+ ].*", body))
    ]
    findings += [
        Finding("", diff.RULE, "has the wrong line ends", output.locate(path))
        for path in re.findall(r"(?m)^Incorrect newline style in (.+)", output.stdout)
    ]
    findings += [
        Finding("", "syntax", message, output.locate(path), int(line))
        for message, path, line in re.findall(_UNPARSED, output.stderr, re.MULTILINE)
    ]
    gave_up = re.search(r"(?m)^(?:error|Error writing files).*", output.stderr)
    stopped = f"rustfmt gave up on a crate ({gave_up[0]})" if gave_up else None
    # A module that two targets share is shown twice.
    return explained(output, ParsedOutput(tuple(dict.fromkeys(findings)), stopped))
