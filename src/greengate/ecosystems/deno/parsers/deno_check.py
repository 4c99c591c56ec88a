"""Deno's type errors. A module that does not parse or load stops it before it checks any."""

from __future__ import annotations

import re

from greengate.ecosystems.deno.parsers.deno_lint import locate, syntax_error
from greengate.model import Finding
from greengate.tools.parsers.trouble import lacking, trouble
from greengate.tools.reading import Output, ParsedOutput

_PLACE = r"at (file://\S{1,2000}?):(\d+):(\d+)"


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    parts = re.split(r"(?m)^(?:error: )?(TS\d+) \[ERROR\]: (.*)", output.stderr)
    findings = []
    for rule, message, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        place = re.search(_PLACE, rest)
        where = (locate(place[1], output), int(place[2]), int(place[3])) if place else (None, None, None)
        findings.append(Finding("", rule, message.replace("file://", ""), *where))
    if findings:
        return ParsedOutput(tuple(findings))
    error = output.stderr.partition("error: ")[2]
    place = re.search(_PLACE, error)
    if not place or lacking(error):
        return trouble(output, error)
    return ParsedOutput(
        (syntax_error(locate(place[1], output), error),), stopped="a module could not be loaded"
    )
