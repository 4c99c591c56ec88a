"""Running a plan's checks, tier by tier."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from greengate.baseline import results
from greengate.baseline.context import RunContext
from greengate.baseline.evaluate import Evaluated, evaluate, result_for
from greengate.baseline.runner import CheckRunner
from greengate.gate.hooks import Hooks
from greengate.gate.plan import Plan
from greengate.gate.request import Request
from greengate.gate.trees import Trees
from greengate.model import Check, CheckStatus, Finding, Kind, Mode, State, Tier
from greengate.run import schedule, select
from greengate.run.bind import bind
from greengate.run.syntax.files import language_of
from greengate.store import cache
from greengate.values import replace


def run_all(
    request: Request, trees: Trees, plan: Plan, context: RunContext, hooks: Hooks, jobs: int
) -> list[Evaluated]:
    done = {each[0].id: each for each in (_syntax(request, trees, context) if plan.syntax else ())}
    key = cache.digest("durations", str(trees.repository.root))
    durations: dict[str, float] = (cache.load("memos", key, dict) if len(plan.checks) > 1 else None) or {}
    for wave in select.waves(plan.checks, lambda check_id: durations.get(check_id, float("inf"))):
        # One call of their runner serves all the hooks.
        together = [check for check in wave if check.needs_hook_runner or check.kind is Kind.MESSAGE]
        groups = [together] * bool(together) + [[check] for check in wave if check not in together]
        run_group = partial(_run_group, request, plan, context, hooks, done)
        for evaluated in schedule.each(run_group, groups, jobs, request.cancellation):
            done |= {each[0].id: each for each in evaluated}
    timed = {
        name: result.seconds
        for name, (result, _) in done.items()
        if name in context.planned and result.seconds
    }
    if timed and len(plan.checks) > 1:
        cache.save("memos", key, durations | timed)
    return list(done.values())


def _syntax(request: Request, trees: Trees, context: RunContext) -> list[Evaluated]:
    tree = trees.tree
    changed = trees.touched if context.mode is Mode.RECORD or context.touched is not None else tree.paths
    paths = [
        path
        for path in changed
        if (language := language_of(path))
        and tree.is_file(path)
        and not context.is_dropped(Finding("syntax", language.name, "", path))
    ]
    if not paths:
        return []
    from greengate.baseline.syntax import check_syntax

    evaluated = check_syntax(
        paths, tree, context.bases, trees.repository.root, context.profile, context.redact
    )
    request.progress.finished(*evaluated)
    return [evaluated]


def _run_group(
    request: Request,
    plan: Plan,
    context: RunContext,
    hooks: Hooks,
    earlier: Mapping[str, Evaluated],
    group: list[Check],
) -> list[Evaluated]:
    if not (group[0].needs_hook_runner or group[0].kind is Kind.MESSAGE):
        return [_run_one(request, plan, context, earlier, group[0])]
    stopped = {check.id: each for check in group if (each := _stopped(check, earlier, context.mode))}
    evaluated = [*stopped.values(), *hooks.evaluate([c for c in group if c.id not in stopped], context)]
    results = {each[0].id: each for each in evaluated}
    for check in group:
        request.progress.finished(*results.get(check.id, (result_for(check, CheckStatus.SKIPPED), ())))
    return evaluated


def _run_one(
    request: Request, plan: Plan, context: RunContext, earlier: Mapping[str, Evaluated], check: Check
) -> Evaluated:
    evaluated = _stopped(check, earlier, context.mode)
    if evaluated is None:
        binding = context.pin(bind(check, context.profile, context.repository.root))
        runner = CheckRunner(context, binding, context.planned[check.id])
        is_needed = any(check.id in each.after for each in plan.checks)
        if request.mode is Mode.RECORD and not is_needed and results.recorded_in_place(runner):
            return result_for(check, CheckStatus.SKIPPED, "already recorded"), ()
        evaluated = evaluate(runner)
        if check.id in plan.unbuilt and context.mode is not Mode.RECORD:
            evaluated = _without_a_build(evaluated, plan.unbuilt[check.id])
    request.progress.finished(*evaluated)
    return evaluated


def _stopped(check: Check, earlier: Mapping[str, Evaluated], mode: Mode) -> Evaluated | None:
    """A new failure in the first three tiers stops the later ones, as does one in a check that it needs."""
    is_slow = check.kind in (Kind.TEST, Kind.BUILD)
    stoppers = () if mode is Mode.ALL else (Tier.SYNTAX, Tier.FAST, Tier.LINT) if is_slow else (Tier.SYNTAX,)
    for result in (result for result, _ in earlier.values() if not result.advisory):
        if result.status is CheckStatus.FAILED and (result.id in check.after or result.tier in stoppers):
            return result_for(check, CheckStatus.SKIPPED, f"not run, since {result.id} failed"), ()
        if result.kind is Kind.BUILD and result.status is not CheckStatus.PASSED and result.id in check.after:
            reason = f"it reads what {result.id} makes, and that did not pass. Fix the build first"
            return result_for(check, CheckStatus.INCOMPLETE, reason), ()
    return None


def _without_a_build(evaluated: Evaluated, unbuilt: str) -> Evaluated:
    """Failures on both sides may all come from the missing build, and hide or mimic the change's own."""
    result, findings = evaluated
    if not (any(each.state is State.KNOWN for each in findings) or result.status is CheckStatus.INCOMPLETE):
        return evaluated
    reason = f"it also fails without your change, and {unbuilt}"
    undecided = (
        replace(each, state=State.UNDECIDED) if each.state is State.NEW else each for each in findings
    )
    return replace(result, status=CheckStatus.INCOMPLETE, reason=reason, fix=None), tuple(undecided)
