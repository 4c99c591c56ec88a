"""What every CI format shows, in one order: blockers first."""

from __future__ import annotations

import hashlib
import re

from greengate.model import CheckResult, CheckStatus, Finding, Severity, State, Verdict
from greengate.text import plural, printable, strip_colours
from greengate.values import replace

_UNCHECKED = (CheckStatus.INCOMPLETE, CheckStatus.UNAVAILABLE)


def entries(verdict: Verdict) -> list[Finding]:
    """The findings, and the rest of the verdict in their shape, by severity."""
    return _by_severity([*remarks(verdict), *findings(verdict)])


def findings(verdict: Verdict) -> list[Finding]:
    """The new findings; and as warnings, the flaky and those that may or may not be new."""
    doubtful = [
        replace(finding, severity=Severity.WARNING, message=f"({finding.state}) {finding.message}")
        for finding in verdict.findings_in(State.UNDECIDED, State.FLAKY)
    ]
    return _by_severity([*verdict.findings_in(State.NEW), *doubtful])


def remarks(verdict: Verdict) -> list[Finding]:
    """What no finding says: checks that failed without one, are incomplete or were skipped; gaps; notes."""
    explained = {finding.source for finding in verdict.blocking}
    about_checks = (
        _remark(check.id, check.status, describe(check), _severity_of(check))
        for check in verdict.checks
        if check.status in (*_UNCHECKED, CheckStatus.SKIPPED)
        or (check.status is CheckStatus.FAILED and check.id not in explained)
    )
    gaps = (_remark("greengate", "incomplete", gap, Severity.ERROR) for gap in verdict.gaps)
    notes = (_remark("greengate", "note", note, Severity.NOTICE) for note in verdict.notes)
    return _by_severity([*gaps, *about_checks, *notes])


def describe(check: CheckResult) -> str:
    verb = "failed" if check.status is CheckStatus.FAILED else f"is {check.status}"
    return f"{check.id} {verb}" + (f": {check.reason}" if check.reason else "")


def headline(verdict: Verdict) -> str:
    """Such as `greengate: fail (2 new findings, 14 known)`."""
    new, known, fixed = (len(verdict.findings_in(state)) for state in (State.NEW, State.KNOWN, State.FIXED))
    counts = [
        plural(new, "new finding"),
        *[f"{known:,} known"] * bool(known),
        *[f"{fixed:,} fixed"] * bool(fixed),
        *filter(None, [lines_ran(verdict)]),
    ]
    return f"greengate: {verdict.status} ({', '.join(counts)})"


def tests_ran(check: CheckResult) -> str:
    """Such as `ran 12 of 2,016 tests`; empty if all ran."""
    tests = check.tests
    if tests is None or tests.ran == tests.total:
        return ""
    return f"ran {tests.ran:,} of {'its tests' if tests.total is None else plural(tests.total, 'test')}"


def lines_ran(verdict: Verdict) -> str:
    """Such as `tests ran 41 of 47 changed lines`; empty if that was not measured."""
    lines = verdict.changed_lines
    return f"tests ran {lines.ran:,} of {plural(lines.total or 0, 'changed line')}" if lines else ""


def title(finding: Finding) -> str:
    """Such as `ruff F401`."""
    return text(f"{finding.source} {finding.rule}".strip())


def message(finding: Finding) -> str:
    """Never empty, and with a failing test's name."""
    said = finding.message.strip() or finding.rule or finding.source or "no message"
    said = finding.cell_prefix + said
    return (
        text(f"{finding.test}: {said}" if finding.test and finding.test not in said else said) or "no message"
    )


def located(finding: Finding) -> str:
    """The message after its place, for a log that shows nothing else."""
    return f"{text(finding.place)}: {message(finding)}" if finding.path else message(finding)


def text(raw: str) -> str:
    """Text that any format can encode. Its only control characters are line feeds and tabs."""
    lines = strip_colours(raw).replace("\r\n", "\n").replace("\u2028", "\n").replace("\u2029", "\n")
    return printable(lines).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def inert(line: str) -> str:
    """Without the openings that GitHub's and Azure's runners obey anywhere in a line of the log."""
    return line.replace("##[", "## [").replace("##vso[", "##vso [")


def inert_lines(page: str) -> str:
    """For a plain report, which may go to a job's log. GitHub also obeys a `::` that opens a line."""
    return re.sub(r"(?m)^[^\S\n]*+(?=::)", r"\g<0>| ", inert(page)) if "::" in page else inert(page)


def shortened(whole: str, limit: int) -> str:
    return whole if len(whole) <= limit else whole[: limit - 1] + "\u2026"


def fingerprint(finding: Finding) -> str:
    said = ascii((finding.source, finding.rule, finding.path, finding.message))
    return finding.fingerprint or hashlib.sha256(said.encode()).hexdigest()[:32]


def _remark(source: str, rule: str, said: str, severity: Severity) -> Finding:
    return Finding(source, str(rule), said, severity=severity)


def _severity_of(check: CheckResult) -> Severity:
    if check.status is CheckStatus.SKIPPED:
        return Severity.NOTICE
    return Severity.WARNING if check.advisory else Severity.ERROR


def _by_severity(unsorted: list[Finding]) -> list[Finding]:
    order = list(Severity)
    return sorted(unsorted, key=lambda finding: order.index(finding.severity))
