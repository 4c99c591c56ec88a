"""What Minitest and test-unit print, under Rake or Rails."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.model import Finding
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained, lacking, trouble
from greengate.tools.reading import Output, ParsedOutput

_SUMMARY = (
    r"(?m)^(\d+) (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors, "
    r"(\d+) (?:skips|pendings)(?:, (\d+) omi)?"
)
_MINITEST = r"(?m)^ *+(?:\d+\) )?(?:Failure|Error):\n(.{1,2000}?)(?: \[(.{1,1000}:\d+)\])?:\n((?:.+\n)*+)"
_TEST_UNIT = r"(?m)^(?:Failure|Error): (.+?)\(([\w:]+)\)(?:: (.*))?$\n?((?:(?!={20}).*\n)*+)"
_FRAME = r"(?m)^[ \t]*+\S+:\d+:in .*|^ *+(?:=> )? *+\d+: .*"


def parse(output: Output) -> ParsedOutput:
    places = Places(output)
    totals = [[int(count or 0) for count in each] for each in re.findall(_SUMMARY, output.stdout)]
    if not totals:
        return _unloaded(output, places) if output.exit_code else ParsedOutput(tests_run=0)
    findings = tuple(dict.fromkeys(_failures(output.stdout, places)))
    ran = sum(runs - skips - omissions for runs, _, _, skips, omissions in totals)
    unlisted = sum(failures + errors for _, failures, errors, _, _ in totals) > len(findings)
    stopped = "it counts more failures than could be read" if unlisted else None
    return explained(output, ParsedOutput(findings, stopped, tests_run=ran))


def _failures(text: str, places: Places) -> Iterator[Finding]:
    for name, place, body in re.findall(_MINITEST, text):
        # A spec's tests are numbered in the order of its file.
        test = re.sub(r"#test_\d{4}_", " ", name).replace("#", ".")
        yield failure(
            *_in_the_test(place or body, places), test, re.sub(_FRAME, "", body), "failed" if place else ""
        )
    for name, owner, error, body in re.findall(_TEST_UNIT, text):
        yield failure(*_in_the_test(body, places), f"{owner}.{name}", f"{error} {re.sub(_FRAME, '', body)}")


def _in_the_test(trace: str, places: Places) -> tuple[str | None, int | None]:
    frames = list(places.positions(trace))
    tests = [
        frame for frame in frames if re.search(r"_(?:test|spec)\.rb$|(?:^|/)(?:test|spec)_[^/]+$", frame[0])
    ]
    return next(iter(tests or frames), (None, None))


def _unloaded(output: Output, places: Places) -> ParsedOutput:
    error = re.search(r"(?m)^.{1,1000}?:\d+:(?:in [`'][^'\n]*':)? (.*) \(([\w:]+Error)\)$", output.stderr)
    path, line = places.first(output.stderr)
    if not error or not path or lacking(output.stderr):
        return trouble(output)
    said = re.sub(r"^\S+\.rb:\d+: ", "", error[1])
    return ParsedOutput((failure(path, line, None, said, error[2]),), stopped="the tests could not be loaded")
