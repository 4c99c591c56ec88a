"""Comments that accept a finding. It stays in the report, as a notice."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from greengate.model import Finding, Severity
from greengate.review.diff import Diff, FileDiff
from greengate.values import replace

_SCANNERS = r"gitleaks:allow|pragma: ?(?:allow|white)list[ -]secret"
_SCANNERS_ABOVE = r"pragma: ?allowlist[ -]nextline[ -]secret"
#: These are about a file, or about lines that are gone, so the comment may be on any added line.
_OF_THE_FILE = (
    "env-file",
    "stale-lockfile",
    "generated-edit",
    "deleted-test",
    "large-file",
    "lost-test",
    "changed-test",
    "test-passed-before",
)


#: A comment's line, and its words there.
_Comment = tuple[int, re.Match[str]]


def with_allowances(findings: list[Finding], diff: Diff) -> Iterator[Finding]:
    files = {file.path: file for file in diff.files}
    spent: set[tuple[str, int, int]] = set()

    @cache
    def anywhere_in(file: FileDiff, rule: str) -> Iterator[_Comment]:
        """One iterator for all of a rule's findings, so that each comment is looked at once."""
        lines = file.added if rule in _OF_THE_FILE and "greengate:" in file.added_text else ()
        return (comment for line in lines for comment in _comments(file, line, _ours(rule)))

    for finding in findings:
        file = files.get(finding.path or "")
        for line, comment in chain(_beside(finding, file), anywhere_in(file, finding.rule)) if file else ():
            place = (finding.path or "", line, comment.start())
            # A scanner's own comment covers its whole line, as it does for that scanner.
            if place not in spent or not comment[0].startswith("greengate"):
                spent.add(place)
                message = f"Allowed by `{comment[0]}`: {finding.message}"
                yield replace(finding, severity=Severity.NOTICE, message=message)
                break
        else:
            yield finding


def _ours(rule: str) -> str:
    return rf"greengate: ?allow {rule}(?![\w-])"


def _beside(finding: Finding, file: FileDiff) -> Iterator[_Comment]:
    """On the finding's line, or alone on the one above."""
    at, ours, is_secret = finding.line or 0, _ours(finding.rule), finding.rule == "secret"
    yield from _comments(file, at, f"{ours}|{_SCANNERS}" if is_secret else ours)
    if re.match(r"\s*(?:#|//|\{?/\*|<!--|--|;|%|'|\(\*)", file.new.line(at - 1)):
        yield from _comments(file, at - 1, f"{ours}|{_SCANNERS_ABOVE}" if is_secret else ours)


def _comments(file: FileDiff, line: int, pattern: str) -> Iterator[_Comment]:
    source = file.new
    # JSON has no comments, so there it may stand in a string.
    is_plain = source.language in (None, "json") or file.oversized
    for words in re.finditer(pattern, source.line(line)):
        if is_plain or source.comment_at(line, words.start()) is not None or source.defeated_its_lexer:
            yield line, words
