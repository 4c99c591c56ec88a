"""The findings of a verdict: which are dropped, and what each is given for the reports."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from greengate import globs, secrets
from greengate.baseline import wording
from greengate.config.settings import Settings
from greengate.gate.trees import Trees
from greengate.model import Files, Finding, State
from greengate.repo.diff import LINE_BY_LINE_LIMIT
from greengate.run.select import selects
from greengate.text import decode, is_binary
from greengate.values import replace

EXCERPT_LIMIT = 240
#: Known ones are numbered first, so that a twin added above an old finding does not take its fingerprint.
_NUMBERING = (State.KNOWN, State.UNDECIDED, State.NEW, State.FLAKY, State.FIXED)


def dropper(settings: Settings, trees: Trees, *, only_named: bool) -> Callable[[Finding], bool]:
    """Whether the user's settings, or the paths that they named, leave a finding out."""
    is_ignored = cache(globs.gitignore(settings.ignore))
    changed = set(trees.change.paths) if trees.scope else set()

    def is_dropped(finding: Finding) -> bool:
        path = finding.path
        # What the named files break elsewhere counts; what lies in another edited file is that edit's.
        if path and (is_ignored(path) or (not trees.in_scope(path) and (only_named or path in changed))):
            return True
        return any(
            each.rule == finding.rule
            and (each.check is None or selects([each.check], finding.source))
            and globs.gitignore(each.paths)(path or "-")
            for each in settings.ignore_rules
        )

    return is_dropped


def finished(findings: Iterable[Finding], candidate: Files) -> tuple[Finding, ...]:
    """The findings in the order of their places, with fingerprints, and with excerpts for those to act on."""
    ordered = sorted(
        map(_at_the_failure, findings),
        key=lambda each: (each.path or "", each.line or 0, each.column or 0, each.source),
    )
    fingerprints = [""] * len(ordered)
    seen: Counter[bytes] = Counter()
    for at in sorted(range(len(ordered)), key=lambda at: _NUMBERING.index(ordered[at].state)):
        finding = ordered[at]
        meaning = ascii(
            (finding.source, finding.rule, finding.path, wording.masked(finding.message))
        ).encode()
        seen[meaning] += 1
        fingerprints[at] = hashlib.sha256(b"%b %d" % (meaning, seen[meaning])).hexdigest()[:32]
    lines = cache(lambda path: _redacted_lines(candidate, path))

    def excerpt(finding: Finding) -> str | None:
        if finding.state not in (State.NEW, State.UNDECIDED) or not (finding.path and finding.line):
            return None
        if finding.cell:
            return _in_cell(candidate, finding)
        text = lines(finding.path)[finding.line - 1 : finding.line]
        return text[0].rstrip()[:EXCERPT_LIMIT] if text else None

    return tuple(
        replace(each, fingerprint=key, excerpt=excerpt(each))
        for each, key in zip(ordered, fingerprints, strict=True)
    )


def _at_the_failure(finding: Finding) -> Finding:
    """Until now a failing test has spanned from its start to the statement that failed."""
    if not (finding.test and finding.end_line):
        return finding
    return replace(finding, line=finding.end_line, column=None, end_line=None, end_column=None)


def _in_cell(files: Files, finding: Finding) -> str | None:
    from greengate import notebooks

    notebook = notebooks.read(files.read(finding.path or "") or b"")
    if not (notebook and finding.cell_line):
        return None
    source = "\n".join(line.text for line in notebook.lines if line.cell == finding.cell and line.in_cell)
    text = secrets.redact(source).split("\n")[finding.cell_line - 1 : finding.cell_line]
    return text[0].rstrip()[:EXCERPT_LIMIT] if text else None


def _redacted_lines(files: Files, path: str) -> list[str]:
    # Any value in such a file may be a secret, of a shape that we do not know.
    if globs.named((".env", ".env.*", "*.env", ".envrc"))(path) or files.size(path) > LINE_BY_LINE_LIMIT:
        return []
    data = files.read(path)
    return secrets.redact(decode(data)).split("\n") if data and not is_binary(data) else []
