"""Reading a run that gave no results: what went wrong, and whether something is not installed."""

from __future__ import annotations

import re

from greengate.tools import registry
from greengate.tools.reading import Output, ParsedOutput

_MISSING = "|".join(
    (
        r"is not installed|download(?:ing)? is disabled|transport '\w+' not allowed",
        *(" ".join(words) for _, key, words in registry.lists() if key == "not installed"),
    )
)
_CAUSE = r"^\s*(?:E\s+)?[\w.]*(?:Error|Exception|\.exceptions\.\w+)\b[^:\n]{0,40}: .+"
_NOISE = (
    r"\s*(?:$|at |Oops!|ESLint: \d|Usage:|This utility|Arguments:|Try '|Checking |Compiling |Node\.js v"
    r"|\d* ?[|│^])"
)


def lacking(text: str) -> str | None:
    """The line in which a tool says that something is not installed."""
    found = re.search(_MISSING, text)
    return text[text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0].strip() if found else None


def trouble(output: Output, text: str | None = None) -> ParsedOutput:
    """Trouble, told with the most useful lines of `text` or of all that was printed."""
    text = text or f"{output.stderr}\n{output.stdout}"
    if line := lacking(text):
        return ParsedOutput(trouble=line[:300], missing=True)
    lines = [line.strip(" ━") for line in text.split("\n") if not re.match(_NOISE, line)]
    told = [line for line in lines if re.match(_CAUSE, line)][-1:] or lines[:4]
    return ParsedOutput(
        trouble=" ".join(told)[:300] or f"it exited with {output.exit_code} and printed nothing"
    )


def explained(output: Output, reading: ParsedOutput) -> ParsedOutput:
    """The reading, unless the tool failed and nothing in the reading says why."""
    return reading if reading.findings or output.exit_code == 0 else trouble(output)
