"""The TAP that `node --test` prints."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from greengate.model import Finding
from greengate.tools.parsers.failures import coverage_floors, failure, line_in, spanning
from greengate.tools.parsers.trouble import explained, trouble
from greengate.tools.reading import Output, ParsedOutput
from greengate.values import frozen, replace

_NOT_RUN = ("hookFailed", "cancelledByParent")


@frozen
class _Point:
    name: str
    failed: bool
    excused: bool
    fields: dict[str, str]
    #: What was printed since the point before it.
    printed: str


def parse(output: Output) -> ParsedOutput:
    if not re.search(r"(?m)^# tests \d+$", output.stdout):
        return trouble(output)
    findings, skipped = [], []
    ran, passed = 0, []
    for point in _points(output.stdout):
        if point.excused:
            skipped.append(point.name)
            continue
        is_test = point.fields.get("type") != "suite" and "exitCode" not in point.fields
        ran += is_test and point.fields.get("failureType") not in _NOT_RUN
        if is_test and not point.failed:
            passed.append((None, point.name))
        if point.failed and point.fields.get("failureType") != "subtestsFailed":
            findings.append(_finding(output, point))
    unread = tuple(finding.path for finding in findings if finding.path and not finding.test)
    findings += coverage_floors(output.stdout) if output.exit_code else []
    return explained(
        output,
        ParsedOutput(
            tuple(findings), unread=unread, tests_run=ran, skipped=tuple(skipped), passed=tuple(passed)
        ),
    )


def _finding(output: Output, point: _Point) -> Finding:
    fields = point.fields
    place = re.fullmatch(r"(.+):(\d+):\d+", fields.get("location", ""))
    path, line = (output.locate(_path(place[1])), int(place[2])) if place else (None, None)
    if "exitCode" in fields:
        thrown = re.findall(r"(?m)^\w*Error\b.*", point.printed) or [f"exited with {fields['exitCode']}"]
        return failure(path, line_in(path, point.printed), None, thrown[-1])
    finding = failure(path, line, point.name, fields.get("error", ""), fields.get("name", "failed"))
    finding = replace(finding, in_set_up=fields.get("failureType") in _NOT_RUN)
    return spanning(finding, fields.get("stack", ""))


def _path(location: str) -> str:
    return unquote(location.removeprefix("file://")) if location.startswith("file://") else location


def _points(tap: str) -> Iterator[_Point]:
    names: list[str] = []
    printed: list[str] = []
    lines = tap.split("\n")
    at = 0
    while at < len(lines):
        line = lines[at].lstrip(" ")
        indent = len(lines[at]) - len(line)
        at += 1
        if line.startswith("# Subtest: "):
            names[indent // 4 :] = [re.sub(r"\\([\\#])", r"\1", line.removeprefix("# Subtest: "))]
        elif line.startswith("# "):
            printed.append(line[2:])
        elif re.match(r"(?:not )?ok \d+", line):
            margin = " " * (indent + 2)
            end = lines.index(f"{margin}...", at) if lines[at] == f"{margin}---" else at
            fields = _fields([entry.removeprefix(margin) for entry in lines[at + 1 : end]])
            excused = bool(re.search(r" # (?:SKIP|TODO)\b", line))
            name = " > ".join(names[: indent // 4 + 1])
            yield _Point(name, line.startswith("not"), excused, fields, "\n".join(printed))
            at, printed = end, []


def _fields(lines: list[str]) -> dict[str, str]:
    """The top keys of a point's block. It only looks like YAML: strings are quoted as in JavaScript."""
    parts: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if key := re.match(r"(\w+):(?: (.*))?$", line):
            value = key[2] or ""
            current = parts[key[1]] = [] if value == "|-" else [value[1:-1] if value[:1] in "'\"`" else value]
        else:
            current.append(line)
    return {key: "\n".join(value) for key, value in parts.items()}
