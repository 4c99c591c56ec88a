"""Vitest's JSON results, and the lines that `vitest_reporter.mjs` adds."""

from __future__ import annotations

import json
import re

from greengate.ecosystems.node.parsers import jest
from greengate.text import strip_colours
from greengate.tools.parsers.failures import before_stack, failure, line_in
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    others = []
    for error in map(json.loads, re.findall(r"(?m)^greengate-error (\{.*)", output.stdout)):
        path = output.locate(error["file"]) if error.get("file") else None
        text = before_stack(strip_colours(error["text"]))
        others.append(failure(path, line_in(path, error["stack"]), error["suite"] or None, text))
    return jest.read(output, others)
