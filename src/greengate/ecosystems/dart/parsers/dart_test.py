"""The JSON reporter of `dart test` and `flutter test`: one event a line."""

from __future__ import annotations

import json
from typing import Any

from greengate.model import Finding
from greengate.tools.parsers.failures import SET_UP_FAILED, failure, line_in
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

#: The exit code for "no tests were found".
_NO_TESTS = 79


def parse(output: Output) -> ParsedOutput:
    events: dict[str, list[Any]] = {}
    for line in output.stdout.split("\n"):
        if line.startswith('{"') and '"type":' in line:
            event = json.loads(line)
            events.setdefault(event["type"], []).append(event)
    if "done" not in events:
        return ParsedOutput(tests_run=0) if output.exit_code == _NO_TESTS else trouble(output)
    paths = {each["suite"]["id"]: each["suite"]["path"] for each in events.get("suite", ())}
    tests = {each["test"]["id"]: each["test"] for each in events.get("testStart", ())}
    first_errors = {each["testID"]: each for each in reversed(events.get("error", ()))}
    findings = tuple(
        _finding(tests[key], paths[tests[key]["suiteID"]], error, output)
        for key, error in sorted(first_errors.items())
    )
    done = [each for each in events.get("testDone", ()) if not each["hidden"]]
    skipped = tuple(tests[each["testID"]]["name"] for each in done if each["skipped"])
    passed = tuple(
        (None, tests[each["testID"]]["name"])
        for each in done
        if each["testID"] not in first_errors and not each["skipped"]
    )
    unread = tuple(each.path for each in findings if each.path and not each.test)
    cut = events["done"][-1]["success"] is None or any("(setUpAll)" in (each.test or "") for each in findings)
    stopped = SET_UP_FAILED if cut else None
    reading = ParsedOutput(
        findings,
        stopped,
        unread,
        tests_run=len(done) - len(skipped) - len(unread),
        skipped=skipped,
        passed=passed,
    )
    return reading if output.exit_code == _NO_TESTS else explained(output, reading)


def _finding(test: Any, printed: str | None, error: Any, output: Output) -> Finding:
    path = output.locate(printed) if printed else None
    line = (
        line_in(path, error["stackTrace"].replace(".dart ", ".dart:"))
        or test.get("root_line")
        or test.get("line")
    )
    loading = test["name"].startswith("loading ") and not test["groupIDs"]
    return failure(path, line, None if loading else test["name"], error["error"], "failed")
