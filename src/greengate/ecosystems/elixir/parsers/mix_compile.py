"""The Elixir compiler's errors and, where they fail the build, its warnings."""

from __future__ import annotations

from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.patterns import matching
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput

_PATH = r"(?P<path>[^\s:()]++):(?P<line>\d++)(?::(?P<column>\d++))?"
#: Before 1.15 the place follows the message on a line of its own; since then, after the quoted source.
_DIAGNOSTIC = (
    r"^ *+(?P<rule>{levels}): (?P<message>.+)\n(?:(?! *+(?:warning|error): ).*\n){{0,40}}?"
    r" ++(?:└─ )?(?:\(\w+ [\w.-]+\) )?"
)
_RAISED = rf"^\*\* \((?P<rule>\w+Error)\) (?:[a-z ]+ on )?{_PATH}:\s++(?:error: )?(?P<message>.+)"
_IN_FILE = r"^== Compilation error in file (?P<path>.+) ==\n\*\* (?P<message>.+)"


def parse(output: Output) -> ParsedOutput:
    return failed(output) if output.exit_code else ParsedOutput()


def failed(output: Output) -> ParsedOutput:
    if lacking(output.printed):
        return trouble(output)
    if errors := raised(output) or _diagnostics(output, "error") or matching(output, _IN_FILE):
        return ParsedOutput(tuple(errors), stopped=build.STOPPED)
    warnings = _diagnostics(output, "warning") if "warnings-as-errors" in output.printed else []
    return explained(output, ParsedOutput(tuple(warnings)))


def raised(output: Output) -> list[Finding]:
    return matching(output, _RAISED)


def _diagnostics(output: Output, levels: str) -> list[Finding]:
    return matching(output, _DIAGNOSTIC.format(levels=levels) + _PATH)
