"""Jest's JSON results, whose form vitest shares."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from greengate.model import Finding
from greengate.text import lines_of, strip_colours
from greengate.tools.parsers.diagnostics import report
from greengate.tools.parsers.failures import before_stack, coverage_floors, failure, line_in, spanning
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_FRAME = r"(?m)^\s*at (?:.*\()?(?:file://)?([^()\n]+?):(\d+):\d+\)?$"
_SUITE_FAILED = "● Test suite failed to run"


def parse(output: Output) -> ParsedOutput:
    if not report(output, "results.json") and "No tests found" in output.printed:
        return ParsedOutput(tests_run=0)
    return read(output)


def read(output: Output, others: Sequence[Finding] = ()) -> ParsedOutput:
    """`others` are failures outside any test, which the results leave out or tell less well."""
    text = report(output, "results.json")
    if not text:
        return trouble(output)
    results = json.loads(text)
    findings, skipped = list(others), []
    # A suite whose set-up fails has its tests skipped.
    unread = [finding.path for finding in others if finding.path and finding.test]
    told = {finding.path for finding in others}
    ran, passed = 0, []
    for file in results["testResults"]:
        path = output.locate(file["name"])
        before = len(findings)
        for test in file["assertionResults"]:
            name = " > ".join([*filter(None, test["ancestorTitles"]), test["title"]])
            if test["status"] in ("passed", "failed"):
                ran += 1
            else:
                skipped.append(name)
            if test["status"] == "passed":
                passed.append((path, name))
            if test["status"] == "failed":
                traces = [strip_colours(trace) for trace in test["failureMessages"] or [""]]
                line = (test.get("location") or {}).get("line") or line_in(path, traces[0])
                told_of = "\n".join(dict.fromkeys(map(before_stack, traces)))
                in_set_up = _is_in_a_set_up(output, traces[0])
                ran -= in_set_up
                findings.append(
                    spanning(replace(failure(path, line, name, told_of), in_set_up=in_set_up), traces[0])
                )
        message = strip_colours(file.get("message") or "")
        if file["status"] == "failed" and (len(findings) == before or _SUITE_FAILED in message):
            trace = message.rpartition(_SUITE_FAILED)[2]
            if path not in told:
                findings.append(failure(path, line_in(path, trace), None, before_stack(trace)))
            if not file["assertionResults"]:
                unread.append(path)
    if output.exit_code:
        findings += coverage_floors(output.printed)
    stopped = "the run was interrupted" if results.get("wasInterrupted") else None
    reading = ParsedOutput(
        tuple(findings), stopped, tuple(unread), tests_run=ran, skipped=tuple(skipped), passed=tuple(passed)
    )
    return explained(output, reading) if results["testResults"] else reading


def _is_in_a_set_up(output: Output, trace: str) -> bool:
    """Both runners report a failed `beforeEach` as the test's own failure. Its outermost frame tells."""
    frames = ((output.locate(name), int(line)) for name, line in re.findall(_FRAME, trace))
    path, line = ([frame for frame in frames if frame[0] in output.files.paths] or [("", 0)])[-1]
    above = lines_of(output.files.read(path))[:line] if path else []
    return re.findall(r"(?<![\w.])(before(?:Each|All)|after(?:Each|All)|it|test)[(.]", "\n".join(above))[
        -1:
    ] in (
        ["beforeEach"],
        ["beforeAll"],
    )
