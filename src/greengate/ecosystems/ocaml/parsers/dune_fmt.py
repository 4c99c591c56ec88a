"""`dune build @fmt`, with plain diffs."""

from __future__ import annotations

from greengate.ecosystems.ocaml.parsers import dune
from greengate.tools.parsers.diagnostics import paths_with
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    if lacking(output.printed):
        return trouble(output)
    errors = [replace(each, rule="syntax") for each in dune.errors(output)]
    return explained(
        output, ParsedOutput((*dune.differences(output), *errors), unread=paths_with(errors, "syntax"))
    )
