"""`mix format --check-formatted`: a list of files before Elixir 1.15, and since then each with a diff."""

from __future__ import annotations

from greengate.ecosystems.elixir.parsers import mix_compile
from greengate.tools.parsers.patterns import unformatted
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    listed = output.printed.partition("are not formatted:")[2]
    names = (line.strip().removeprefix("* ") for line in listed.split("\n") if "|" not in line)
    syntax = [replace(each, rule="syntax") for each in mix_compile.raised(output)]
    return unformatted(output, names, syntax, stops=True)
