"""The report for a language model: diagnostics first, in about forty lines, with nothing that is not the change's."""

from __future__ import annotations

from greengate.model import CheckStatus, Finding, Severity, State, Verdict
from greengate.report.entries import inert_lines
from greengate.report.repeats import folded
from greengate.text import one_line, plural, printable

MOST_LINES = 32
_LINES_OF_A_MESSAGE = 8
_LINE_LENGTH = 300


def render(verdict: Verdict) -> str:
    unchecked = [
        f"{one_line(check.id)} gave no verdict: {(check.reason or check.status).partition(chr(10))[0]}"
        for check in verdict.checks
        if check.status in (CheckStatus.INCOMPLETE, CheckStatus.UNAVAILABLE, CheckStatus.SKIPPED)
    ]
    known = len(verdict.findings_in(State.KNOWN))
    old = [f"{plural(known, 'failure')} from before the change, which you need not fix."] if known else []
    lines = [*failures(verdict), *unchecked, *verdict.gaps, *old, f"greengate: {verdict.status}"]
    return inert_lines(printable("\n".join(lines))) + "\n"


def failures(verdict: Verdict) -> list[str]:
    """The new findings, errors first, then each failed check's fix and log."""
    new = sorted(folded(verdict.findings_in(State.NEW)), key=lambda each: list(Severity).index(each.severity))
    lines: list[str] = []
    for at, finding in enumerate(new):
        if len(lines) >= MOST_LINES:
            lines.append(f"… and {len(new) - at:,} more")
            break
        lines += describe(finding)
    for check in verdict.checks:
        if check.status is CheckStatus.FAILED:
            lines += [one_line(f"Auto-fix for {check.id}: {check.fix}")] if check.fix else []
            lines += [one_line(f"Log of {check.id}: {check.log}")] if check.log else []
    return lines


def describe(finding: Finding) -> list[str]:
    first, *rest = (line[:_LINE_LENGTH] for line in finding.message.split("\n"))
    level = "" if finding.severity is Severity.ERROR else f"{finding.severity}: "
    origin = f"{finding.source} {finding.rule}".rstrip()
    head = f"{finding.place}: {finding.cell_prefix}{level}{first} [{origin}]".removeprefix(": ")
    return [one_line(head), *(f"    {line}" for line in rest[-_LINES_OF_A_MESSAGE:])]
