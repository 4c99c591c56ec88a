"""Any tool that prints `path:line[:column]` or `path(line,column)`, where the path is one of the files.

ESLint's "stylish" form is read too: a path on a line of its own, and then a row for each finding in it.
"""

from __future__ import annotations

import os
import re

from greengate import globs
from greengate.model import Finding, Severity
from greengate.tools.reading import Output, ParsedOutput

_POSITION = re.compile(r":(\d{1,9})(?::(\d{1,9}))?(?![\w.])|\((\d{1,9})(?:, ?(\d{1,9}))?\)")
_LEVEL = re.compile(r"(error|warning|warn|note|info|help)\b", re.IGNORECASE)
_LONGEST_PATH = 1024
#: The level is a word or a sign after the position. XO puts its sign first, and Next.js a colon after its word.
_ROW = (
    r"\s*+(?:(?P<sign>[✖\u00d7⚠‼])\ufe0f?\s++)?(?P<line>\d{1,9}):(?P<column>\d{1,9})\s++"
    r"(?(sign)|(?P<level>(?i:error|warning)|[✖\u00d7⚠‼])\ufe0f?:?\s++)(?P<text>.+)"
)


def parse(output: Output) -> ParsedOutput:
    if output.exit_code == 0:
        return ParsedOutput()
    findings: list[Finding] = []
    path = stopped = None
    heading = ""
    for line in output.printed.split("\n"):
        if row := re.match(_ROW, line):
            path, heading = _headed_by(heading, path, output), ""
            if path:
                findings.append(_from_row(row, path))
            else:
                stopped = "it reported a file that is not in the repository"
            continue
        heading = line.strip()
        if finding := _finding(line, output):
            findings.append(finding)
    unread = (each.path for each in findings if each.path and each.rule == "syntax")
    return ParsedOutput(tuple(findings), stopped if findings else None, tuple(dict.fromkeys(unread)))


def _headed_by(heading: str, before: str | None, output: Output) -> str | None:
    """The file of the rows under this line, which may be only the end of a long message about the one before."""
    if not heading or len(heading) > _LONGEST_PATH:
        return before
    name = re.sub(r":\d{1,9}:\d{1,9}$", "", heading)
    if _is_in_the_repository(path := output.locate(name), output):
        return path
    return None if os.path.isabs(name) or " " not in name else before


def _from_row(row: re.Match[str], path: str) -> Finding:
    # The padding between the columns changes with the other rows.
    message, _, rule = row["text"].rstrip().rpartition("  ")
    if not message or not re.fullmatch(r"[\w@/-]++", rule):
        message, rule = row["text"], ""
    if message.startswith("Parsing error") or rule == "CssSyntaxError":
        rule = "syntax"
    warns = (row["sign"] or row["level"]).lower() in ("warning", "⚠", "‼")
    line, column = int(row["line"]) or None, int(row["column"]) or None
    severity = Severity.WARNING if warns else Severity.ERROR
    return Finding("", rule, " ".join(message.split()), path, line, column, severity=severity)


def _finding(line: str, output: Output) -> Finding | None:
    # A file's name may itself look like a position, as `notes (2).txt` does.
    for position in _POSITION.finditer(line, 0, _LONGEST_PATH):
        path = output.locate(line[: position.start()].strip())
        if _is_in_the_repository(path, output):
            break
    else:
        return None
    message = line[position.end() :].lstrip(": -\t").rstrip()
    level = match[1].lower() if (match := _LEVEL.match(message)) else "error"
    # A bare position is a stack frame or a pointer under a message: it does not say what is wrong.
    if not message:
        return None
    if level in ("note", "info", "help") and message[len(level) :].startswith(":"):
        return None
    row, column = position[1] or position[3], position[2] or position[4]
    severity = Severity.WARNING if level.startswith("warn") else Severity.ERROR
    return Finding("", "", message, path, int(row) or None, int(column or 0) or None, severity=severity)


def _is_in_the_repository(path: str, output: Output) -> bool:
    """One of its files, or a path within one of its submodules."""
    return not os.path.isabs(path) and any(each in output.files.paths for each in globs.ancestors(path))
