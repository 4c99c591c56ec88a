"""`perltidy --assert-tidy`, which has a stream of errors for each file that is not tidy."""

from __future__ import annotations

import re

from greengate.tools.parsers.patterns import matching, unformatted
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    untidy = re.findall(r"(?m)^([^:\n]+):\s*\d*:? assertion failure", output.stderr)
    streams = matching(output, r"^(?P<path>[^:\n]+): Begin Error Output Stream", "syntax")
    located = set(map(output.locate, untidy))
    unparsed = [replace(each, message="cannot be parsed") for each in streams if each.path not in located]
    return unformatted(output, untidy, unparsed, stops=False)
