"""The review's rules that rest on running the checks, on the two trees and on mixtures of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from greengate.baseline.context import RunContext
from greengate.config.settings import Settings
from greengate.gate import reviewing
from greengate.gate.request import Request
from greengate.gate.trees import Trees
from greengate.model import ACCEPTABLE_RULES, Counts, Edit, Finding, Kind, Severity, Stage
from greengate.review.languages import language_of
from greengate.values import replace


def with_evidence(
    request: Request, trees: Trees, settings: Settings, context: RunContext, reviewed: list[Finding]
) -> list[Finding]:
    """The findings of the diff's review, and those that the runs of the checks add to them."""
    if not (context.bases and trees.change.edits):
        return reviewed
    binding = reviewing.binding_settings(request, trees, settings)
    severities = reviewing.severities_in(binding)
    reviewed = list(reviewed)
    if request.stage is Stage.AGENT and any(each.rule == "suppression" for each in reviewed):
        from greengate.review.hidden_findings import show_what_is_suppressed

        for runner, outcome, _ in list(context.finished):
            if runner.check.kind in (Kind.LINT, Kind.TYPECHECK):
                show_what_is_suppressed(runner, outcome, reviewed)
    of_agent = request.stage is Stage.AGENT
    found = [
        each for each in _found(context, severities, reviewed, of_agent=of_agent) if each.rule in severities
    ]
    if not found:
        return reviewed
    from greengate.review.allowances import with_allowances
    from greengate.review.diff import Diff

    def as_accepted(finding: Finding) -> Finding:
        if finding.rule in ACCEPTABLE_RULES and context.is_accepted(finding.rule):
            return replace(finding, severity=Severity.NOTICE, message=f"Accepted: {finding.message}")
        return replace(finding, severity=severities[finding.rule])

    allowed = with_allowances(list(map(as_accepted, found)), Diff(trees.change))
    return reviewed + reviewing.kept(allowed, trees, binding, context.redact)


def lines_to_measure(request: Request, trees: Trees, settings: Settings) -> Mapping[str, frozenset[int]]:
    """No shard sees all the tests, and what a merge changes depends on the parent."""
    rules = reviewing.severities_in(reviewing.binding_settings(request, trees, settings))
    is_split = request.shard and request.shard[1] > 1
    if "untested-change" not in rules or is_split or len(trees.changes) != 1:
        return {}
    from greengate.review.untested import changed_code

    return changed_code(trees.change)


def tested_lines(context: RunContext) -> Counts | None:
    if not any(outcome.coverage for _, outcome, _ in context.finished):
        return None
    from greengate.review import untested

    return untested.figure(untested.measured(context))


def _found(
    context: RunContext, rules: Mapping[str, Severity], reviewed: list[Finding], *, of_agent: bool
) -> Iterator[Finding]:
    """Each import waits until the change gives its rule something to ask."""
    base = context.bases[0]
    if any(outcome.coverage for _, outcome, _ in context.finished):
        from greengate.review import untested

        yield from untested.untested(untested.measured(context), base.change)
    for runner, outcome, is_whole in list(context.finished):
        if runner.check.kind is Kind.TEST and not runner.check.advisory:
            from greengate.review.by_running import ignored_settings, of_tests
            from greengate.review.suite import Suite

            yield from of_tests(Suite(runner, outcome, is_whole, of_agent), rules, reviewed)
            yield from ignored_settings(runner) if of_agent else ()
        is_static = runner.check.kind in (Kind.LINT, Kind.TYPECHECK)
        if is_static and "loosened-check" in rules and any(map(runner.inputs.is_config, base.change.paths)):
            from greengate.review.hidden_findings import hidden_by_settings

            yield from hidden_by_settings(runner, outcome)
    if "loosened-check" in rules and any(map(_may_remove_a_check, base.change.edits)):
        from greengate.review.loosened.removed import removed_checks

        yield from removed_checks(base.profile(), context.profile, base.change, reviewed)


def _may_remove_a_check(edit: Edit) -> bool:
    """A file that is gone may have been a check's only evidence. An edit of plain code removes none."""
    is_code = language_of(edit.path) not in (None, "json", "yaml", "toml", "xml", "ini", "make", "bash")
    return bool(edit.old) and (edit.old != edit.new or not is_code)
