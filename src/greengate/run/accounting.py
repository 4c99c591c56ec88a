"""What a red run said beyond its findings, for a tool whose parser has never met its real output."""

from __future__ import annotations

import re
from collections.abc import Callable

from greengate.run.outcome import Outcome
from greengate.tools.parsers.places import Places
from greengate.tools.reading import Output
from greengate.values import replace

_COMPLAINT = (
    r"(?i)(?:error|exception)\b|"
    r"\b(?:fatal|crash|panic|abort|fail(?:ed|ure)\b|cannot|could not|unable to|unknown)"
)
#: A count of what went wrong, which changes with the findings.
_TOTAL = r"(?i)\b\d+ (?:\w+ )?(?:errors?|failed|failures?)\b|\b(?:errors|failed|failures): +\d"
_FILE = r"(?<![\w./\\:@+-])[\w./\\:@+-]{1,400}\.[A-Za-z]\w*"
_LONGEST_LINE = 1000


def accounted(outcome: Outcome, output: Output, tidy: Callable[[str], str]) -> Outcome:
    """The outcome with each complaint that no finding explains. A file that only those name is unread."""
    is_document = re.match(r'\s*(?:[{<]|\[\s*[{"\]])', output.stdout)
    printed = output.stderr if is_document else output.printed
    lines = dict.fromkeys(" ".join(line[:_LONGEST_LINE].split()) for line in printed.split("\n"))
    told = " ".join(" ".join(f"{each.message} {each.details or ''}" for each in outcome.findings).split())
    marks = {
        mark
        for each in outcome.findings
        for mark in (each.message.partition("\n")[0], each.test, each.test and each.test.rpartition(".")[2])
        if mark
    }
    places, red = Places(output), {each.path for each in outcome.findings}
    unexplained, unread = [], []
    for line in lines:
        if not re.search(_COMPLAINT, line):
            continue
        said = tidy(line)
        named = set(filter(None, map(places.find, re.findall(_FILE, line))))
        if said in told or any(mark in said for mark in marks) or (re.search(_TOTAL, line) and not named):
            continue
        unexplained.append(said)
        unread += sorted(named - red)
    return replace(outcome, unexplained=tuple(unexplained), unread=(*outcome.unread, *unread))
