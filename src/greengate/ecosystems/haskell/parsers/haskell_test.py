"""Test suites under Cabal or Stack. Those of Hspec and Tasty are read test by test, any other as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.ecosystems.haskell.parsers import ghc
from greengate.model import Finding
from greengate.tools.parsers import build
from greengate.tools.parsers.diagnostics import number
from greengate.tools.parsers.failures import failure
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput

_HSPEC = r"(?m)^(?:  (\S[^:\n]*+):(\d+):\d+: ?\n)?  \d+\) (.+)\n((?: {4}.*\n)*+)"
_HSPEC_TOTALS = r"(?m)^(\d+) examples?, (\d+) failures?(?:, (\d+) pending)?"
_TASTY_TOTALS = r"(?m)^(?:All|(\d+) out of) (\d+) tests (?:passed|failed)"
_ENDED = r"(?m)^Test suite (\S+?):? (PASS|FAIL|passed|failed)$"
#: What differs from run to run.
_ADVICE = r"(?m)^[ \t]*+(?:Use -p |Use --quickcheck-replay|\S+:\d+:$).*|\(after \d+ tests?[^()\n]*+\)"


def parse(output: Output) -> ParsedOutput:
    text, places = ghc.plain(output), Places(output)
    findings = ghc.errors(output)
    stopped = build.STOPPED if findings else None
    counts: list[int | None] = []
    start = 0
    for end in re.finditer(_ENDED, text):
        log, start = text[start : end.start()], end.end()
        found, ran, failed = _suite(log, places)
        if end[2] in ("FAIL", "failed") and (not found or len(found) < failed):
            found.append(failure(None, None, end[1], "the suite failed", "failed"))
            stopped = f"the failures of {end[1]} cannot be told apart"
        findings += found
        counts.append(ran)
    known = None if None in counts or (findings and not counts) else sum(filter(None, counts))
    return explained(output, ParsedOutput(tuple(findings), stopped, tests_run=known))


def _suite(log: str, places: Places) -> tuple[list[Finding], int | None, int]:
    """Its failures, how many tests ran, and how many it says failed."""
    if totals := re.search(_HSPEC_TOTALS, log):
        found = [
            failure(path and places.find(path), number(line), name, re.sub(_ADVICE, "", told), "failed")
            for path, line, name, told in re.findall(_HSPEC, log)
        ]
        return found, int(totals[1]) - int(totals[3] or 0), int(totals[2])
    if totals := re.search(_TASTY_TOTALS, log):
        return list(_tasty(log.rpartition("RUNNING...\n")[2], places)), int(totals[2]), int(totals[1] or 0)
    return [], None, 0


def _tasty(log: str, places: Places) -> Iterator[Finding]:
    """A test's name is its path down a tree of indented lines."""
    lines = [(len(line) - len(line.lstrip()), line.strip()) for line in log.split("\n") if line.strip()]
    above: dict[int, str] = {}
    for at, (depth, line) in enumerate(lines):
        above = {level: name for level, name in above.items() if level < depth}
        name, _, result = line.rpartition(":")
        if not re.fullmatch(r" ++(?:FAIL|TIMEOUT)(?: \([\d.]+s\))?", result):
            above[depth] = line
            continue
        following = lines[at + 1 : at + 50]
        end = next((index for index, (level, _) in enumerate(following) if level <= depth), len(following))
        told = "\n".join(text for _, text in following[:end])
        yield failure(
            *places.first(told), ".".join((*above.values(), name)), re.sub(_ADVICE, "", told), "failed"
        )
