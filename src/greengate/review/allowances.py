"""Comments that accept a finding. It stays in the report, as a notice."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from greengate.model import Finding, Severity
from greengate.review.diff import Diff, FileDiff

_SCANNERS = r"gitleaks:allow|pragma: ?(?:allow|white)list[ -]secret"
_SCANNERS_ABOVE = r"pragma: ?allowlist[ -]nextline[ -]secret"
#: These are about a file, or about lines that are gone, so the comment may be on any added line.
_OF_THE_FILE = ("env-file", "stale-lockfile", "generated-edit", "deleted-test")


def with_allowances(findings: list[Finding], diff: Diff) -> Iterator[Finding]:
    files = {file.path: file for file in diff.files}
    spent: set[tuple[str, int, int]] = set()
    for finding in findings:
        file = files.get(finding.path or "")
        for line, comment in _allowances(finding, file) if file else ():
            place = (finding.path or "", line, comment.start())
            # A scanner's own comment covers its whole line, as it does for that scanner.
            if place not in spent or not comment[0].startswith("greengate"):
                spent.add(place)
                message = f"Allowed by `{comment[0]}`: {finding.message}"
                yield replace(finding, severity=Severity.NOTICE, message=message)
                break
        else:
            yield finding


def _allowances(finding: Finding, file: FileDiff) -> Iterator[tuple[int, re.Match[str]]]:
    source, at = file.new, finding.line or 0
    ours = rf"greengate: ?allow {finding.rule}(?![\w-])"
    here, above = (
        (f"{ours}|{_SCANNERS}", f"{ours}|{_SCANNERS_ABOVE}") if finding.rule == "secret" else (ours, ours)
    )
    places = [(at, here)]
    if re.match(r"\s*(?:#|//|\{?/\*|<!--|--|;|%|'|\(\*)", source.line(at - 1)):
        places.append((at - 1, above))
    if finding.rule in _OF_THE_FILE and "greengate:" in file.added_text:
        places += ((line, ours) for line in file.added)
    # JSON has no comments, so there it may stand in a string.
    anywhere = source.language in (None, "json") or file.oversized or source.defeated_its_lexer
    for line, pattern in places:
        for comment in re.finditer(pattern, source.line(line)):
            if anywhere or source.comment_at(line, comment.start()) is not None:
                yield line, comment
