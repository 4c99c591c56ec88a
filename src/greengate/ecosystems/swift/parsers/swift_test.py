"""`swift test`: what XCTest and Swift Testing print."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_FAILURES = (
    r"(?P<path>[^:]+):(?P<line>\d+): error: (?:-\[)?(?P<test>[\w.]+(?: \w+)?)\]? : (?P<text>.*)",
    r"\S+ +Test (?>(?P<test>.+?) recorded an issue)(?: with .+?)? at (?P<path>[^:]+):(?P<line>\d+):\d+: (?P<text>.*)",
)
_CRASH = r"(?i)exited with (?:unexpected )?signal code \d+|Fatal error: .*"


def parse(output: Output) -> ParsedOutput:
    text, places = output.printed, Places(output)
    matches = (re.match(form, line[:2000]) for line in text.split("\n") for form in _FAILURES)
    findings = tuple(
        failure(places.find(found["path"]), int(found["line"]), _name(found["test"]), found["text"], "failed")
        for found in filter(None, matches)
    )
    cases = re.findall(r"(?m)^Test Case '(?:-\[)?([^'\]\n]+)\]?' (passed|failed|skipped)", text)
    skipped = tuple(_name(name) for name, result in cases if result == "skipped")
    ran = len(cases) - len(skipped) + sum(map(int, re.findall(r"Test run with (\d+) test", text)))
    reading = ParsedOutput(findings, tests_run=ran, skipped=skipped)
    if output.exit_code and (crash := re.search(_CRASH, text)):
        found = (*findings, Finding("", "crash", crash[0][:300]))
        return replace(reading, findings=found, stopped="a test crashed the process")
    return reading if findings or output.exit_code == 0 else build.failed(output)


def _name(printed: str) -> str:
    """XCTest writes `Module.Class method` on Apple's systems; Swift Testing quotes a display name."""
    return printed.strip('"') if printed.startswith('"') else printed.removesuffix("()").replace(" ", ".")
