"""`deno fmt --check`, whose diff numbers each old and new line."""

from __future__ import annotations

import re

from greengate.ecosystems.deno.parsers.deno_lint import syntax_error
from greengate.model import Finding
from greengate.tools.parsers import diff
from greengate.tools.parsers.diagnostics import paths_with
from greengate.tools.parsers.trouble import explained
from greengate.tools.reading import Output, ParsedOutput


def parse(output: Output) -> ParsedOutput:
    parts = re.split(r"(?m)^(from|Error checking:) (.+)\n", output.printed)
    findings: list[Finding] = []
    for heading, name, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        path = output.locate(name.removesuffix(":"))
        if heading == "from":
            findings += (Finding("", diff.RULE, diff.MESSAGE, path, line) for line in _lines(body) or [None])
        else:
            findings.append(syntax_error(path, body))
    return explained(output, ParsedOutput(tuple(findings), unread=paths_with(findings, "syntax")))


def _lines(body: str) -> list[int | None]:
    lines: list[int | None] = []
    grown = 0
    for hunk in re.split(r"(?m)^ *+\| \.\.\.$", body):
        rows = re.findall(r"(?m)^ *+(\d+) \| ([-+])(.*)", hunk)
        old = [(int(row), text) for row, sign, text in rows if sign == "-"]
        # An added line has its number in the new text.
        added = [max(1, int(row) - grown) for row, _, _ in rows[:1]]
        lines += [row for row, text in old if text.strip()] or [row for row, _ in old] or added
        grown += len(rows) - 2 * len(old)
    return list(dict.fromkeys(lines))
