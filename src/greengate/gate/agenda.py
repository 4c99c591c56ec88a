"""From a request to the checks that will run, and those that will not."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from greengate import globs, secrets
from greengate.baseline.judge import result_for
from greengate.gate.request import Request, Terms
from greengate.gate.subject import Subject
from greengate.model import Check, CheckResult, CheckStatus, Grant, Kind, Stage, Tier
from greengate.run import builds, plan
from greengate.run.ignored import Ignored
from greengate.run.plan import Step, selects
from greengate.store import preferences

_NOTHING_DETECTED = (
    "No check was detected, so only syntax and the diff were judged. Add one under `[[checks]]` in "
    "greengate.toml, with an `id` and a `command`; or set `review_only = true` if that is enough."
)


@dataclass
class Agenda:
    steps: list[Step] = field(default_factory=list)
    #: The checks that the change calls for, and that will not run.
    set_aside: list[CheckResult] = field(default_factory=list)
    syntax: bool = False
    review: bool = False
    gaps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def listed_in(variable: str) -> tuple[str, ...]:
    return tuple(os.environ.get(variable, "").replace(",", " ").split())


def agenda_for(
    request: Request, subject: Subject, terms: Terms, touched: Sequence[str] | None, ignored: Ignored
) -> Agenda:
    """`touched` is None for a run of everything."""
    profile = terms.profile
    for option, names in (("--only", request.only), ("--skip", request.skip), ("--accept", request.accept)):
        plan.refuse_unknown(option, names, profile)
    tiers = request.tiers or terms.settings.tiers_at(request.stage)
    skipped = (*request.skip, *listed_in("GREENGATE_SKIP"))
    first = not request.shard or request.shard[0] == 1

    def is_wanted(check_id: str, tier: Tier | None) -> bool:
        return (
            selects(request.only, check_id)
            if request.only and not request.tiers
            else (tier in (None, *tiers) and (not request.only or selects(request.only, check_id)))
        )

    agenda = Agenda(
        syntax=first and is_wanted("syntax", Tier.SYNTAX) and "syntax" not in skipped,
        review=first and is_wanted("review", None) and "review" not in skipped,
        notes=[f"{name} was skipped, as was asked." for name in plan.BUILT_IN if name in skipped and first],
    )
    wanted = [check for check in profile.checks if is_wanted(check.id, check.tier)]
    steps = plan.steps_for(wanted, profile, touched, docs_count=request.stage is Stage.CI)
    if request.shard:
        steps = plan.of_shard(steps, *request.shard)
    permit = _Permit(
        request, subject, terms, [step.check for step in steps if not selects(skipped, step.check.id)]
    )
    runnable = []
    for step in steps:
        if selects(skipped, step.check.id):
            agenda.set_aside.append(result_for(step.check, CheckStatus.SKIPPED, "skipped, as was asked"))
        elif step.check.id in request.out_of_order:
            agenda.set_aside.append(request.out_of_order[step.check.id])
        elif waiting := permit.withheld(step.check):
            agenda.set_aside.append(waiting)
        elif isinstance(ready := _with_fresh_builds(step, subject, terms, permit, ignored), Step):
            runnable.append(ready)
        else:
            agenda.set_aside.append(ready)
    needed = plan.with_needs(runnable, profile)
    agenda.steps = [
        step for step in needed if not selects(skipped, step.check.id) and not permit.withheld(step.check)
    ]
    if first and (touched is None or touched):
        agenda.gaps = _gaps(terms, permit, touched)
        if request.stage in (Stage.RUN, Stage.CI) and not request.only:
            agenda.notes += profile.not_run_summary
    return agenda


def grants_for(check: Check, stage: Stage) -> list[Grant]:
    # A repository's own commands are consented to by whoever runs the gate, but not by an agent.
    by_agent = stage is Stage.AGENT and check.configured and not check.grants
    return sorted({Grant.COMMANDS} if by_agent else check.grants)


def _lacks_a_runner(check: Check) -> bool:
    return check.needs_hook_runner or check.kind is Kind.MESSAGE


class _Permit:
    """The grants of one run. Each is asked for at most once, and only when a check waits for it."""

    def __init__(self, request: Request, subject: Subject, terms: Terms, checks: Sequence[Check]) -> None:
        self._request = request
        self._repository = subject.repository
        self._checks = checks
        self._answers: dict[Grant, bool | None] = {**terms.grants}
        self._answers |= dict.fromkeys(request.allow, True)
        if request.stage is Stage.CI:
            held = {*Grant} - {Grant.HOOKS} | {*terms.settings.require_grants}
            self._answers |= dict.fromkeys(held, True)

    def _needed_by(self, check: Check) -> list[Grant]:
        return grants_for(check, self._request.stage)

    def holds_for(self, check: Check) -> bool:
        return not _lacks_a_runner(check) and all(
            self._answers.get(grant) for grant in self._needed_by(check)
        )

    def withheld(self, check: Check) -> CheckResult | None:
        if _lacks_a_runner(check):
            what = "pre-commit hooks" if check.needs_hook_runner else "checks of commit messages"
            skipped = result_for(check, CheckStatus.SKIPPED, f"this version of greengate does not run {what}")
            waits = check.needs_hook_runner and not self._answers.get(Grant.HOOKS)
            return replace(skipped, awaits=Grant.HOOKS if waits else None)
        for grant in self._needed_by(check):
            if grant not in self._answers:
                self._ask(grant, check)
            if not self._answers[grant]:
                state = "is denied" if self._answers[grant] is False else "has not been given"
                reason = f"the `{grant}` grant {state}. `greengate allow {grant}` gives it"
                return replace(result_for(check, CheckStatus.SKIPPED, reason), awaits=grant)
        return None

    def _ask(self, grant: Grant, check: Check) -> None:
        waiting = [each for each in self._checks if grant in self._needed_by(each)] or [check]
        answer = self._answers[grant] = self._request.ask(grant, waiting) if self._request.ask else None
        if answer is not None:
            preferences.set_grant(self._repository.common_dir, grant, answer)


def _with_fresh_builds(
    step: Step, subject: Subject, terms: Terms, permit: _Permit, ignored: Ignored
) -> Step | CheckResult:
    """The step after the builds that it reads; or why it would prove nothing."""
    root, makers = subject.repository.root, []
    for project in builds.read_by(step.check, terms.profile):
        sources, missing = builds.sources_among(subject.touched, project), builds.is_missing(project, root)
        if not (sources or missing):
            continue
        # The work tree's build is not one of any other tree.
        outdated = not missing and (
            subject.candidate.tree != subject.snapshot.tree
            or builds.is_older_than(project, sources, root, ignored.inputs)
        )
        maker = builds.maker_of(project, terms.profile)
        remedy = "Build it, or let greengate: `greengate allow build`" if maker else "Build it first"
        if maker and (permit.holds_for(maker) or (outdated and not permit.withheld(maker))):
            makers.append(maker)
        elif outdated:
            reason = f"it reads {project.outputs[0]}, which the change has outdated. {remedy}"
            return result_for(step.check, CheckStatus.INCOMPLETE, reason)
        elif missing:  # If the check passes without it, it does not read it.
            step = replace(step, lacks=f"{project.outputs[0]} is not built. {remedy}")
    return plan.needing(step, makers)


def _gaps(terms: Terms, permit: _Permit, touched: Sequence[str] | None) -> list[str]:
    profile = terms.profile
    gaps = [
        f"{problem.path} cannot be read, so its checks did not run: {secrets.redact(problem.message)}. "
        "Mend it, or add it to `ignore`."
        for problem in profile.problems
        if touched is None or any(globs.is_under(path, globs.parent(problem.path)) for path in touched)
    ]
    if gaps or terms.settings.review_only or any(map(permit.holds_for, profile.checks)):
        return gaps
    if not profile.checks:
        return [_NOTHING_DETECTED]
    return [
        "Every check waits for a grant, so only syntax and the diff were judged. See `greengate allow --help`."
    ]
