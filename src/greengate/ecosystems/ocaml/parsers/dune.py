"""The errors of the OCaml compiler and of Dune."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import build, diff
from greengate.tools.parsers.patterns import CONTINUED, cut_short, matching
from greengate.tools.parsers.trouble import lacking
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_ERROR = (
    r'^File "(?P<path>[^"\n]+)", lines? (?P<line>\d++).*\n(?:(?!File "|Error).*\n){0,30}+'
    rf"Error(?: \((?P<rule>[^)\n]+)\))?: (?P<message>{CONTINUED})"
)


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    return cut_short(output, [] if lacking(output.printed) else errors(output), build.STOPPED)


def errors(output: Output) -> list[Finding]:
    # Line 0 and characters 0-0 head a diff.
    return matching(output, _ERROR, text=re.sub(r"(?m)^File .*characters 0-0:$", "", output.printed))


def differences(output: Output) -> list[Finding]:
    """Each line of a file that differs from what Dune made to compare it with."""
    text = re.sub(r"(?m)^--- (?:\S*/(?:_build|dune-\w+)/default/)?", "--- ", output.stderr)
    return [
        each for each in diff.findings_in(replace(output, stdout=text)) if each.path in output.files.paths
    ]
