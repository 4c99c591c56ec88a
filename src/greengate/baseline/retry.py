"""Trying failed tests once more, to tell a flaky one from a broken one."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from greengate.baseline import wording
from greengate.baseline.runner import CheckRunner
from greengate.model import Finding, Kind, Severity, State
from greengate.run.outcome import Outcome
from greengate.tools.tool import Argv


def retry(runner: CheckRunner, first: Outcome, argv: Argv | None) -> Outcome:
    """`argv` is the command that gave `first`, if that was not the whole check."""
    check, tool = runner.check, runner.binding.tool
    failures = [finding for finding in first.findings if finding.test or not tool]
    if check.kind is not Kind.TEST or not (failures or first.opaque):
        return first
    selection = tool.select(check.argv, check.dir, first.findings) if tool and tool.select else None
    if selection:
        alone = runner.run(selection)
        if set(map(_identity, failures)) <= set(map(_identity, alone.findings)):
            return replace(_compared(first, alone, failures), fail_alone=True)
        # A test that passes alone may be broken by another's leftovers, so only the same run can clear it.
        first = replace(first, seconds=first.seconds + alone.seconds)
    return _compared(first, runner.run(argv), failures)


def _identity(finding: Finding) -> Hashable:
    return finding.path, finding.test or (finding.line, finding.rule)


def _manner(finding: Finding) -> Hashable:
    return wording.masked(finding.message), finding.line, finding.end_line


def _compared(first: Outcome, second: Outcome, failures: list[Finding]) -> Outcome:
    first = replace(first, seconds=first.seconds + second.seconds)
    if first.opaque:
        if not second.green:
            return first
        flaky = Finding(
            "", "flaky", "it failed, and then passed", severity=Severity.WARNING, state=State.FLAKY
        )
        return replace(first, opaque=None, flaky=(flaky,))
    if not second.readable:
        return first
    again = {_identity(finding): finding for finding in second.findings}
    unsteady = frozenset(
        finding.test
        for finding in failures
        if finding.test and _manner(again.get(_identity(finding), finding)) != _manner(finding)
    )
    # After a run that stopped early, a test that is not heard of may not have run.
    passed = {finding for finding in failures if _identity(finding) not in again and not second.stopped}
    if not passed:
        return replace(first, unsteady=unsteady)
    kept = tuple(finding for finding in first.findings if finding not in passed)
    return replace(
        # What the first run never reached, the second did.
        replace(second, seconds=first.seconds) if first.stopped else replace(first, findings=kept),
        flaky=tuple(
            replace(f, severity=Severity.WARNING, state=State.FLAKY) for f in failures if f in passed
        ),
        unsteady=unsteady,
    )
