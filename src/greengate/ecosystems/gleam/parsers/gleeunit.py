"""gleeunit since 1.4, which is what `gleam test` runs in most projects."""

from __future__ import annotations

import re

from greengate.ecosystems.gleam.parsers import gleam
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_FAILED = (
    r"(?m)^(?:panic|todo|assert|let assert) (.+):(\d+)\n test: (\S+)\n((?:(?! info: ).*\n){0,200}+ info: .*)"
)
_CRASHED = r"(?m)^([\w/@]+\.\w+)\nAn unexpected error occurred:\n\n(.*)"
_TOTALS = r"(?m)^(\d+) passed, (no|\d+) failures(, \d+ skipped)?"


def parse(output: Output) -> ParsedOutput:
    text, places = output.stdout, Places(output)
    if "No tests found!" in text:
        return ParsedOutput(tests_run=0)
    if not (totals := re.search(_TOTALS, text)):
        return gleam.parse(output)
    findings = []
    for printed, line, name, told in re.findall(_FAILED, text):
        # `should.equal` panics in gleeunit's own file.
        path = _file(name, places)
        findings.append(
            failure(path, int(line) if path == output.locate(printed) else None, name, told, "failed")
        )
    findings += (
        failure(_file(name, places), None, name, told, "failed") for name, told in re.findall(_CRASHED, text)
    )
    failed = 0 if totals[2] == "no" else int(totals[2])
    stopped = "not every failure could be read" if failed > len(findings) else None
    if totals[3]:  # EUnit skips a test that it cannot call, and the run then fails.
        names = re.findall(r"(?m)^([\w/@]+\.\w+) skipped", text)
        findings += (failure(_file(name, places), None, name, "it did not run", "failed") for name in names)
    return explained(output, ParsedOutput(tuple(findings), stopped, tests_run=int(totals[1]) + failed))


def _file(test: str, places: Places) -> str | None:
    return places.find(f"test/{test.rpartition('.')[0].replace('@', '/')}.gleam")
