"""The JUnit reports of CTest and Meson. A test is a program, whose output may name several failures."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.diagnostics import report
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

#: GoogleTest's, Catch2's, doctest's, Unity's and `assert`'s.
_FAILING = r"(?i)fail|error|assert|expect|fatal"
_POSITION = r"(?<![^\s'\"])\S{1,1000}?[:(]\d{1,9}\)?(?::\d+)?:"
_LAST_LINES = 5


def parse(output: Output) -> ParsedOutput:
    document = report(output, ".junit.xml") or report(output, "report")
    if not document.lstrip().startswith("<"):
        nothing = re.search(r"No tests (?:were found|defined)", output.printed)
        return ParsedOutput(tests_run=0) if nothing else build.failed(output)
    places, findings, skipped, ran = Places(output), [], [], 0
    stopped = None
    for case in ElementTree.fromstring(document.lstrip()).iter("testcase"):
        name, said = case.get("name", ""), "\n".join(case.itertext())
        skip = case.find("skipped")
        # CTest reports a program that is missing as skipped, and fails.
        lost = skip is not None and "Unable to find" in skip.get("message", "")
        if case.find("failure") is not None or case.find("error") is not None or lost:
            findings += failures(name, said, places)
            stopped = stopped or cut_short(name, said)
        elif skip is not None or case.get("status") == "disabled":
            skipped.append(name)
            continue
        ran += 1
    return explained(output, ParsedOutput(tuple(findings), stopped, tests_run=ran, skipped=tuple(skipped)))


def failures(name: str, said: str, places: Places) -> list[Finding]:
    """One for each place at which the program reports a failure; else one for its last words."""
    lines = [line.strip()[:2000] for line in said.split("\n") if line.strip()]
    placed = list(dict.fromkeys(_placed(name, lines, places)))
    last = re.sub(r"(?<![\d.])\d[\d.]*+ ?(?:ms|s|sec)\b", "", " ".join(lines[-_LAST_LINES:]))
    return placed or [failure(None, None, name, last, "failed")]


def cut_short(name: str, said: str) -> str | None:
    """Why a GoogleTest or Catch2 program did not reach all its tests."""
    unfinished = "[ RUN      ]" in said and "[  PASSED  ]" not in said
    return f"{name} crashed before its last test" if unfinished or "fatal error condition" in said else None


def _placed(name: str, lines: list[str], places: Places) -> Iterator[Finding]:
    test = name
    for at, line in enumerate(lines):
        if running := re.match(r"\[ RUN +\] (.+)", line):
            test = name if running[1] in name else f"{name} {running[1]}"
        path, row = places.first(line)
        if path and re.search(_FAILING, line):
            text = re.split(_POSITION, line, maxsplit=1)[-1].strip()
            if text in ("Failure", "FAILED:"):
                detail = "\n".join(lines[at + 1 : at + 1 + _LAST_LINES])
                text = re.split(rf"(?m)^\[ |^[-=]{{9}}|{_POSITION}", detail, maxsplit=1)[0]
            yield failure(path, row, test, text, "failed")
