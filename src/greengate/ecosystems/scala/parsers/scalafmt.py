"""`scalafmt --test`: a unified diff, on either stream, whose paths start with `a`."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    text = re.sub(r"(?m)^--- a(?=/)", "--- ", output.printed)
    # It has no diff for a file in which only the line ends are wrong.
    named = re.findall(r"(?m)^--- \+(.+)\n +=> modified line endings only", text)
    findings = (
        *diff.findings_in(replace(output, stdout=text)),
        *(Finding("", diff.RULE, diff.MESSAGE, output.locate(path)) for path in named),
    )
    return explained(output, ParsedOutput(findings))
