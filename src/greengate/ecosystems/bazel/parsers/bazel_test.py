"""`bazel test`: a summary line for each target, after the log of each that failed."""

from __future__ import annotations

import re

from greengate.ecosystems.cpp.parsers import native_test
from greengate.tools.parsers import build
from greengate.tools.parsers.places import Places
from greengate.tools.reading import Output, ParsedOutput

_RESULT = r"(?m)^(@{0,2}[\w.~+-]*+//\S++) ++(?:\(.{1,40}?\) )?(PASSED|FLAKY|FAILED(?! TO)|TIMEOUT|SKIPPED)\b"
_LOG = r"(?ms)^={20} Test output for (\S+?)(?: \(.{1,60}?\))?:\n(.*?)(?:^={80}$|\Z)"
_NO_TESTS, _BUILD_FAILED = 4, 1


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == _NO_TESTS:
        return ParsedOutput(tests_run=0)
    text, places = output.printed, Places(output)
    results = dict(re.findall(_RESULT, text))
    logs: dict[str, str] = {}
    for name, log in re.findall(_LOG, text):
        logs[name] = logs.get(name, "") + log
    red = {name: logs.get(name, "") for name, result in results.items() if result in ("FAILED", "TIMEOUT")}
    findings = tuple(each for name, log in red.items() for each in native_test.failures(name, log, places))
    if output.exit_code == _BUILD_FAILED or (output.exit_code and not findings):
        return build.failed(output, findings)
    skipped = tuple(name for name, result in results.items() if result == "SKIPPED")
    stopped = next(filter(None, (native_test.cut_short(name, log) for name, log in red.items())), None)
    return ParsedOutput(findings, stopped, tests_run=len(results) - len(skipped), skipped=skipped)
