"""The TAP of Busted, whose comments say where a test is and why it failed."""

from __future__ import annotations

import re

from greengate.model import Finding
from greengate.tools.parsers.failures import SET_UP_FAILED, failure, line_in
from greengate.tools.parsers.places import Places
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput

_RESULT = r"(?m)^(not )?ok \d+ - (.*)\n?((?:#.*\n?)*+)"
#: With `--verbose`: a trace, and the announcement of the next test.
_AFTERWARDS = r"(?m)^# (?:stack traceback:|\S+ @ \d+: )"


def parse(output: Output) -> ParsedOutput:
    if not re.search(r"(?m)^1\.\.\d+$", output.stdout):
        return trouble(output)
    results, places = re.findall(_RESULT, output.stdout), Places(output)
    findings = tuple(_finding(name, comments, places) for red, name, comments in results if red)
    skipped = tuple(name.removeprefix("# SKIP ") for _, name, _ in results if name.startswith("# SKIP "))
    unread = tuple(each.path for each in findings if each.path and not each.test)
    # A failed `setup` or `describe` is told like a test, in place of those that it kept from running.
    set_up = any(re.search(r"\b(?:setup|before_each)$", each.test or "") for each in findings)
    stopped = SET_UP_FAILED if set_up else None
    return explained(
        output,
        ParsedOutput(
            findings, stopped, unread, tests_run=len(results) - len(skipped) - len(unread), skipped=skipped
        ),
    )


def _finding(name: str, comments: str, places: Places) -> Finding:
    declared = re.match(r"# (.{1,1000}) @ (\d+)", comments)
    path = declared and places.find(declared[1])
    text = re.sub(
        r"(?m)^# (?:\t.*)?", "", re.split(_AFTERWARDS, comments.partition("Failure message: ")[2])[0]
    )
    line = line_in(path, text) or (int(declared[2]) if declared else None)
    test = None if declared and name == f"suite {declared[1]}" else name
    return failure(path, line, test, re.sub(r"^[^:\n]+:\d+: ", "", text), "failed")
