"""The TRX reports of `dotnet test`, one for each test project and target framework."""

from __future__ import annotations

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace

_ABORTED = (
    r"(?:The active test run was aborted|Test Run Aborted|Testhost process .{0,500}exited with error).*"
)


def parse(output: Output) -> ParsedOutput:
    places = Places(output)
    results = [
        result
        for name, text in output.reports.items()
        if name.endswith(".trx")
        for result in ElementTree.fromstring(text.lstrip("\ufeff")).iterfind(".//{*}UnitTestResult")
    ]
    skipped = tuple(each.get("testName", "") for each in results if each.get("outcome") == "NotExecuted")
    passed = tuple((None, each.get("testName", "")) for each in results if each.get("outcome") == "Passed")
    red = (each for each in results if each.get("outcome") in ("Failed", "Error", "Timeout", "Aborted"))
    findings = tuple(dict.fromkeys(_finding(each, places) for each in red))
    reading = ParsedOutput(findings, tests_run=len(results) - len(skipped), skipped=skipped, passed=passed)
    if output.exit_code == 0:
        return reading
    text = output.printed
    if aborted := re.search(_ABORTED, text):
        crash = Finding("", "crash", aborted[0][:300])
        return replace(
            reading, findings=(*findings, crash), stopped="the process that ran the tests ended early"
        )
    if findings and not re.search(r": error [A-Z]+\d+:", text):
        return reading
    return build.failed(output, findings)


def _finding(result: Element, places: Places) -> Finding:
    # The outermost frame is the test's own.
    frames = list(places.positions(result.findtext(".//{*}StackTrace", "")))
    path, line = next((frame for frame in frames if frame[0] == frames[-1][0]), (None, None))
    return failure(path, line, result.get("testName"), result.findtext(".//{*}Message", ""))
