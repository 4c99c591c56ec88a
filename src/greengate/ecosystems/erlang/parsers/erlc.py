"""The Erlang compiler's errors, as rebar3 prints them."""

from __future__ import annotations

from greengate.tools.parsers.patterns import AT, cut_short, matching
from greengate.tools.reading import Output, ParsedOutput

#: Since rebar3 3.25, an error quotes its source and has its message beside the mark.
_RICH = r"^ *+┌─ (?P<path>[^:\n]+):\n +│\n *(?P<line>\d+) │.*\n +│ +╰── (?!Warning)(?P<message>.+)"


def parse(output: Output) -> ParsedOutput:
    return failed(output) if output.exit_code else ParsedOutput()


def failed(output: Output) -> ParsedOutput:
    findings = matching(output, rf"^{AT}: (?!Warning: )(?P<message>.+)") + matching(output, _RICH)
    return cut_short(output, findings, "it stops at the first module that does not compile")
