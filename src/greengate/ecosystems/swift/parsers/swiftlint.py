"""SwiftLint's Checkstyle report, which puts a prefix before each rule."""

from __future__ import annotations

from greengate.tools.parsers import checkstyle
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    parsed = checkstyle.parse(output)
    findings = (replace(each, rule=each.rule.removeprefix("swiftlint.rules.")) for each in parsed.findings)
    return replace(parsed, findings=tuple(findings))
