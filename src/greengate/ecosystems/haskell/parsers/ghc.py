"""GHC's errors, through Cabal or Stack."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.patterns import cut_short, matching
from greengate.tools.reading import Output, ParsedOutput

_PLACE = r"^(?P<path>[^:\s][^:\n]{0,1000}+):\(?(?P<line>\d+)[:,](?P<column>\d++)[\d(),-]*+"
#: The message ends where its context, or the quoted source, begins.
_ERROR = rf"{_PLACE}: error:(?P<message>.*(?:\n {{4}}(?!• In | *\d* \|).*)*+)"


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    return cut_short(output, errors(output), build.STOPPED)


def errors(output: Output) -> list[Finding]:
    return matching(output, _ERROR, text=plain(output))


def plain(output: Output) -> str:
    """Stack puts the package's name before each line."""
    return re.sub(r"(?m)^[\w-]++ *+> ?", "", output.printed)
