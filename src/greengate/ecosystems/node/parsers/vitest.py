"""Vitest's JSON results, and the lines that `vitest_reporter.mjs` adds."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

from greengate.ecosystems.node.parsers import jest
from greengate.model import Finding
from greengate.text import strip_colours
from greengate.tools.parsers.failures import before_stack, failure, line_in
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import replace


def parse(output: Output) -> ParsedOutput:
    others = []
    for error in map(json.loads, re.findall(r"(?m)^greengate-error (\{.*)", output.stdout)):
        path = output.locate(error["file"]) if error.get("file") else None
        text = before_stack(strip_colours(error["text"]))
        others.append(failure(path, line_in(path, error["stack"]), error["suite"] or None, text))
    reading = jest.read(output, others)
    return replace(reading, findings=tuple(_with_differences(output, reading.findings)))


def _with_differences(output: Output, findings: Sequence[Finding]) -> Iterator[Finding]:
    diffs: dict[tuple[str | None, str | None], list[str]] = {}
    for entry in map(json.loads, re.findall(r"(?m)^greengate-diff (\{.*)", output.stdout)):
        diffs.setdefault((output.locate(entry["file"]), entry["test"]), []).append(entry["diff"])
    for each in findings:
        diff = strip_colours((diffs.get((each.path, each.test)) or [""]).pop(0))
        lines = (line.removesuffix(",") for line in re.findall(r"(?m)^[-+] .*", diff))
        yield replace(each, details="\n".join([each.details, *lines]))
