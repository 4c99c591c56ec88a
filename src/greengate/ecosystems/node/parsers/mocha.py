"""Mocha's JSON reporter."""

from __future__ import annotations

import json
import re

from greengate.tools.parsers.diagnostics import report
from greengate.tools.parsers.failures import SET_UP_FAILED, before_stack, failure, line_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: At the start of a name it is the root's, which every file's tests wait for.
_HOOK = r'"(?:before all|before each|after each)" hook'


def parse(output: Output) -> ParsedOutput:
    text = report(output)
    if not text:
        return _not_started(output)
    results = json.loads(text)
    findings = []
    for test in results["failures"]:
        path = output.locate(test["file"]) if test.get("file") else None
        trace = test["err"].get("stack") or test["err"].get("message", "")
        line = line_in(path, trace)
        findings.append(failure(path, line, test["fullTitle"], before_stack(trace)))
    skipped = tuple(test["fullTitle"] for test in results["pending"])
    passed = tuple(
        (each.get("file") and output.locate(each["file"]), each["fullTitle"]) for each in results["passes"]
    )
    ran = results["stats"]["tests"] - len(skipped)
    # A hook is told like a test, in place of those that it kept from running.
    hooks = [each for each in findings if re.search(_HOOK, each.test or "")]
    stopped = SET_UP_FAILED if any(re.match(_HOOK, each.test or "") for each in hooks) else None
    unread = tuple(each.path for each in hooks if each.path)
    return explained(
        output, ParsedOutput(tuple(findings), stopped, unread, tests_run=ran, skipped=skipped, passed=passed)
    )


def _not_started(output: Output) -> ParsedOutput:
    if "No test files found" in output.stderr:
        return ParsedOutput(tests_run=0)
    reading = trouble(output)
    trace = output.stderr.partition("Exception during run: ")[2]
    for printed, line in re.findall(r"(?m)(?:\(|at |^)(?:file://)?([^\s():]+):(\d+)", trace):
        if (path := output.locate(printed)) in output.files.paths and not reading.missing:
            finding = failure(path, int(line), None, before_stack(trace))
            return ParsedOutput((finding,), stopped=f"{path} did not load, so no test ran", tests_run=0)
    return reading
