"""What ktlint, detekt, Checkstyle and Android Lint print under Gradle or Maven."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_PATH = r"(?P<path>(?:file://)?(?:[A-Za-z]:)?[^:\s\[][^:]*?)"
_LEVEL = r"(?:\[ant:checkstyle\] )?(?:\[(?:ERROR|WARN|WARNING)\] |e: )?"
_FORMS = (
    rf"{_LEVEL}{_PATH}:(?P<line>\d+)(?::(?P<column>\d+))?:? (?![Ww]arning:)(?P<message>.+)",
    rf"{_LEVEL}{_PATH}:\[(?P<line>\d+)(?:,(?P<column>\d+))?\] (?P<message>.+)",
)
#: The rule closes the line, in brackets or for ktlint in parentheses. Maven's summary opens with it.
_RULE = r" \[(\w+)(?: from [^\]]+)?\]$| \((?:[\w-]+:)([\w-]+)\)$|^\(\w+\) (\w+): "
_CUT_SHORT = r"First (?:\d+ )?failures?:|Compilation (?:failed|error)|(?m:^\[INFO\] .{1,200} SKIPPED$)"


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    findings = tuple(map(_with_rule, build.errors(output, _FORMS)))
    if not findings:
        return build.failed(output)
    cut = re.search(_CUT_SHORT, output.printed)
    return ParsedOutput(findings, stopped="it shows only its first failures" if cut else None)


def _with_rule(finding: Finding) -> Finding:
    named = re.search(_RULE, finding.message)
    return replace(finding, rule=named[named.lastindex or 0]) if named else finding
