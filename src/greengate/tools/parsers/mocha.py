"""Mocha's JSON reporter."""

from __future__ import annotations

import json
import re

from greengate.tools.parsers.diagnostics import report
from greengate.tools.parsers.failures import before_stack, failure, line_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, Reading


def parse(output: Output) -> Reading:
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
    ran = results["stats"]["tests"] - len(skipped)
    return explained(output, Reading(tuple(findings), tests_run=ran, skipped=skipped))


def _not_started(output: Output) -> Reading:
    if "No test files found" in output.stderr:
        return Reading(tests_run=0)
    reading = trouble(output)
    trace = output.stderr.partition("Exception during run: ")[2]
    for printed, line in re.findall(r"(?m)(?:\(|at |^)(?:file://)?([^\s():]+):(\d+)", trace):
        if (path := output.locate(printed)) in output.files.paths and not reading.missing:
            finding = failure(path, int(line), None, before_stack(trace))
            return Reading((finding,), stopped=f"{path} did not load, so no test ran", tests_run=0)
    return reading
