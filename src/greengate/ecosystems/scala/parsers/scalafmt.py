"""`scalafmt --test`: a unified diff, on either stream, whose paths start with `a`."""

from __future__ import annotations

import re
from dataclasses import replace

from greengate.tools.parsers import diff
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    text = re.sub(r"(?m)^--- a(?=/)", "--- ", output.printed)
    return diff.parse(replace(output, stdout=text))
