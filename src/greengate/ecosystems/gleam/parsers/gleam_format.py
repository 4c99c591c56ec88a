"""`gleam format --check`, which lists files."""

from __future__ import annotations

import re

from greengate.ecosystems.gleam.parsers import gleam
from greengate.tools.parsers.patterns import unformatted
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    syntax = [replace(each, rule="syntax") for each in gleam.errors(output)]
    return unformatted(output, re.findall(r"(?m)^  - (.+)", output.stderr), syntax, stops=True)
