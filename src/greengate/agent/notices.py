"""What the user is told of a verdict, and the agent is not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from greengate.model import CheckResult, CheckStatus, Finding, Severity, State, Status, Verdict
from greengate.report.agent import describe
from greengate.text import plural, some_of

_MOST_FINDINGS = 10
STATUS_LINES = {Status.PASS: "✓ green", Status.FAIL: "✗ red", Status.INCOMPLETE: "? unverified"}
NEEDS_REVIEW = "! needs review"
_TO_ACCEPT = "`greengate profile accept` (in pi, `/profile accept`)"


def causes(verdict: Verdict, is_news: Callable[[str], bool]) -> Iterator[str]:
    """What is not the agent's doing. `is_news` is asked of each cause, so that it is told once."""
    known = Counter(f.source for f in verdict.findings_in(State.KNOWN) if f.severity is Severity.ERROR)
    if counts := [f"{name} ({count:,})" for name, count in known.items() if is_news(f"known {name}")]:
        yield f"Already failing before the agent's change: {some_of(counts, 8)}. `greengate run --all` lists them."
    by_cause: dict[str, list[str]] = {}
    for check in verdict.checks:
        if cause := _why_unchecked(check):
            by_cause.setdefault(cause, []).append(check.id)
    for cause, ids in by_cause.items():
        if is_news(cause):
            yield f"Not verified by {some_of(ids, 8)}: {cause}"
    flaky = (f"Flaky: {describe(finding)[0]}" for finding in verdict.findings_in(State.FLAKY))
    yield from filter(is_news, (*verdict.gaps, *verdict.notes, *flaky))


def outcome(verdict: Verdict) -> str | None:
    """What is left in a task that is over."""
    left = [f for f in verdict.findings_in(State.NEW) if f.source == "review" or f.severity is Severity.ERROR]
    left.sort(key=lambda finding: finding.severity is not Severity.ERROR)
    if verdict.status is Status.FAIL:
        return "\n".join(["The agent's change still fails the checks.", *_listed(left)])
    return "\n".join(["Worth a look in the agent's change:", *_listed(left)]) if left else None


def needs_review(findings: list[Finding]) -> str:
    return "\n".join(
        [
            "The agent's change needs your review: the checks pass, but they were weakened.",
            *_listed(findings),
            f"If that is right, commit it, or run {_TO_ACCEPT}.",
        ]
    )


def held_back(changes: list[str]) -> str:
    return (
        f"While the agent worked, {some_of(changes, 8)}. Agents keep the earlier grants and settings. "
        f"If that was you, confirm it with {_TO_ACCEPT}."
    )


def unfixed(verdict: Verdict) -> str:
    return "\n".join(["What the agent broke in an earlier task still fails.", *_listed(verdict.blocking)])


def unverified(cause: object) -> str:
    return f"The agent's work is unverified. {cause}"


def failing(verdict: Verdict) -> list[str]:
    """One line for each check that blocks."""
    by_source: dict[str, list[Finding]] = {}
    for finding in verdict.blocking:
        by_source.setdefault(finding.source, []).append(finding)
    return [
        f"✗ {source}, {plural(len(findings), 'error')}: {describe(findings[0])[0]}"
        for source, findings in by_source.items()
    ]


def _why_unchecked(check: CheckResult) -> str | None:
    reason = (check.reason or "a service that it needs is down").partition("\n")[0].rstrip(".")
    if check.environment:
        return f"{reason}. It stays off until `greengate profile refresh` (in pi, `/profile refresh`)."
    unchecked = check.awaits or check.status in (CheckStatus.INCOMPLETE, CheckStatus.UNAVAILABLE)
    return f"{reason}." if unchecked else None


def _listed(findings: list[Finding]) -> list[str]:
    lines = [f"  {describe(finding)[0]}" for finding in findings[:_MOST_FINDINGS]]
    return lines + ([f"  … and {len(findings) - len(lines):,} more"] if len(findings) > len(lines) else [])
