"""The TAP of Bats, whose comments say where a test failed."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.failures import SET_UP_FAILED, failure
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

_SET_UPS = ("setup_file failed", "setup_suite", "bats-gather-tests")
_RESULT = r"(?m)^(not )?ok \d+ (.*)\n?((?:#.*\n?)*+)"


def parse(output: Output) -> ParsedOutput:
    if not (plan := re.search(r"(?m)^1\.\.(\d+)$", output.stdout)):
        return trouble(output)
    results = re.findall(_RESULT, output.stdout)
    findings = tuple(_finding(name, comments, output) for red, name, comments in results if red)
    skipped = tuple(name.partition(" # skip")[0] for red, name, _ in results if not red and " # skip" in name)
    passed = tuple((None, name) for red, name, _ in results if not red and " # skip" not in name)
    unreached = len(results) < int(plan[1]) or any(each.test in _SET_UPS for each in findings)
    stopped = SET_UP_FAILED if unreached else None
    return explained(
        output,
        ParsedOutput(
            findings, stopped, tests_run=len(results) - len(skipped), skipped=skipped, passed=passed
        ),
    )


def _finding(name: str, comments: str, output: Output) -> Finding:
    place = re.search(r"in test file (.{1,1000}?), line (\d+)\)", comments)
    said = comments[place.end() :] if place else comments
    # Each run has a temporary folder of its own.
    text = re.sub(r"bats-run-\w+", "bats-run", re.sub(r"(?m)^# *", "", said))
    return failure(place and output.locate(place[1]), place and int(place[2]), name, text, "failed")
