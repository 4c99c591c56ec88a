"""Trying failed tests once more, to tell a flaky one from a broken one."""

from __future__ import annotations

import re
from collections.abc import Hashable
from itertools import zip_longest

from greengate.baseline.runner import CheckRunner
from greengate.model import Finding, Kind, Severity, State
from greengate.run.outcome import Outcome
from greengate.tools.tool import Argv
from greengate.values import replace


def retry(runner: CheckRunner, first: Outcome, argv: Argv | None) -> Outcome:
    """`argv` is the command that gave `first`, if that was not the whole check."""
    has_tests = bool(runner.binding.tool)
    failures = [finding for finding in first.findings if finding.test or not has_tests]
    if runner.check.kind is not Kind.TEST or not (failures or first.opaque):
        return first

    def fails_alike(second: Outcome) -> bool:
        return not second.green and set(map(_identity, failures)) <= set(map(_identity, second.findings))

    if selection := selection_of(runner, first):
        alone = runner.run(selection, clean=not first.in_place)
        if fails_alike(alone):
            return replace(_compared(first, alone, has_tests=has_tests), fail_alone=True)
        # A test that passes alone may be broken by another's leftovers, so only the same run can clear it.
        first = replace(first, seconds=first.seconds + alone.seconds)
    second = runner.run(argv, clean=not first.in_place)
    if (
        first.in_place
        and not fails_alike(second)
        and runner.context.ignored.has_files_written_since_snapshot()
    ):
        # It may have passed on what the first run left behind, which a clean mirror does not have.
        third = runner.run(argv, clean=True)
        second = replace(third, seconds=second.seconds + third.seconds)
    return _compared(first, second, has_tests=has_tests)


def repeated(runner: CheckRunner, outcome: Outcome, argv: Argv | None) -> Outcome:
    """The outcome with one more run's failures beside its own, to show what varies by itself."""
    again = runner.run((selection_of(runner, outcome) if outcome.fail_alone else None) or argv)
    _, again = _with_steady_names(outcome, again)
    return replace(
        outcome, repeats=(*outcome.repeats, *again.findings), seconds=outcome.seconds + again.seconds
    )


def selection_of(runner: CheckRunner, outcome: Outcome) -> Argv | None:
    """A command that runs the outcome's failing tests and few others."""
    tool = runner.binding.tool
    return (
        tool.select(runner.check.argv, runner.check.dir, outcome.findings) if tool and tool.select else None
    )


def _identity(finding: Finding) -> Hashable:
    return finding.path, finding.test or (finding.line, finding.rule)


def _with_steady_names(first: Outcome, second: Outcome) -> tuple[Outcome, Outcome]:
    """A test that is named after a date or a random id has not passed just because its name is gone."""

    def unheard_of(own: Outcome, other: Outcome) -> list[Finding]:
        heard = {*map(_identity, other.findings), *(other.passed or ())}
        return [each for each in own.findings if each.test and _identity(each) not in heard]

    fresh: dict[Hashable, list[Finding]] = {}
    for each in unheard_of(second, first):
        fresh.setdefault((each.path, each.line), []).append(each)
    names: dict[Hashable, str] = {}
    for each in unheard_of(first, second):
        if twins := fresh.get((each.path, each.line)):
            pair = (each, twins.pop(0))
            words = zip_longest(*(re.split(r"([\s/[\]])", one.test or "") for one in pair))
            names |= dict.fromkeys(map(_identity, pair), "".join(a if a == b else "*" for a, b in words))

    def renamed(outcome: Outcome) -> Outcome:
        findings = (replace(each, test=names.get(_identity(each), each.test)) for each in outcome.findings)
        return replace(outcome, findings=tuple(findings))

    return renamed(first), renamed(second)


def _compared(first: Outcome, second: Outcome, *, has_tests: bool) -> Outcome:
    first = replace(first, seconds=first.seconds + second.seconds)
    if first.opaque:
        flaky = Finding(
            "", "flaky", "it failed, and then passed", severity=Severity.WARNING, state=State.FLAKY
        )
        return replace(first, opaque=None, flaky=(flaky,)) if second.green else first
    if not second.readable:
        return first
    first, second = _with_steady_names(first, second)
    failures = [finding for finding in first.findings if finding.test or not has_tests]
    again = set(map(_identity, second.findings))
    # After a run that stopped early, a test that is not heard of may not have run.
    passed = [finding for finding in failures if _identity(finding) not in again and not second.stopped]
    if passed and first.stopped:  # What the first run never reached, the second did.
        first = replace(second, seconds=first.seconds)
    return replace(
        first,
        findings=tuple(finding for finding in first.findings if finding not in passed),
        flaky=tuple(replace(each, severity=Severity.WARNING, state=State.FLAKY) for each in passed),
        repeats=second.findings,
    )
