"""The errors of Gleam's compiler."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.patterns import AT, cut_short, matching
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_ERROR = r"^error: (?P<rule>.+)\n +┌─ " + AT + r"\n(?P<message>(?:(?!error: |warning: ).*\n)*+)"


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    return cut_short(output, errors(output), "it stops at the first module that has an error")


def errors(output: Output) -> list[Finding]:
    # The quoted source goes, and what is written beside its marks stays.
    text = re.sub(r"(?m)^ *+(?:\d+ │.*|[│·][ ^╭╰│─]*+)", "", f"{output.printed}\n")
    found = matching(output, _ERROR, text=text)
    return [
        replace(each, rule="error", message=f"{each.rule}: {each.message}".rstrip(": ")) for each in found
    ]
