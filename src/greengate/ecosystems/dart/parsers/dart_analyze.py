"""`dart analyze --format=machine`, and the lines of `flutter analyze`."""

from __future__ import annotations

import re

from greengate.tools.parsers.patterns import AT, matching
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_FIELD = r"(?:[^|\\\n]|\\.)*+"
_MACHINE = rf"\|\w+\|(?P<rule>\w+)\|(?P<path>{_FIELD})\|(?P<line>\d+)\|(?P<column>\d+)\|\d+\|(?P<message>.*)"
_FLUTTER = rf" [•-] (?P<message>.{{1,2000}}?) [•-] (?=[^ ]+:\d){AT} [•-] (?P<rule>\w+)$"


def parse(output: Output) -> ParsedOutput:
    # Flutter fails on an info unless it is told not to; Dart only if it is told to.
    is_flutter = "--format=machine" not in output.argv
    infos = "--no-fatal-infos" not in output.argv if is_flutter else "--fatal-infos" in output.argv
    levels = "error" + "|warning" * ("--no-fatal-warnings" not in output.argv) + "|info" * infos
    findings = (
        replace(each, rule=each.rule.lower(), message=re.sub(r"\\([|\\])", r"\1", each.message))
        for each in matching(output, rf"^ *+(?i:{levels}){_FLUTTER if is_flutter else _MACHINE}")
    )
    return explained(output, ParsedOutput(tuple(findings)))
