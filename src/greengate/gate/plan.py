"""From a request to the checks that will run, and those that will not."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from greengate import globs, secrets
from greengate.baseline.context import Installs
from greengate.baseline.evaluate import result_for
from greengate.gate.hooks import is_for_this_run, is_under_framework
from greengate.gate.request import Policy, Request
from greengate.gate.trees import Trees
from greengate.model import (
    ACCEPTABLE_RULES,
    Check,
    CheckResult,
    CheckStatus,
    Grant,
    Kind,
    Profile,
    Stage,
    Tier,
)
from greengate.repo.repository import Repository
from greengate.run import builds, select
from greengate.run.ignored import Ignored
from greengate.run.select import selects
from greengate.store import preferences
from greengate.text import some_of
from greengate.values import field, mutable, replace

_NOTHING_DETECTED = (
    "No check was detected, so only syntax and the diff were checked. Add one under `[[checks]]` in "
    "greengate.toml, with an `id` and a `command`; or set `review_only = true` if that is enough."
)


@mutable
class Plan:
    checks: list[Check] = field(default_factory=list)
    #: For a check: a git-ignored build that it may read, which is missing and will not be made.
    unbuilt: dict[str, str] = field(default_factory=dict)
    #: The checks that the change calls for, and that will not run.
    set_aside: list[CheckResult] = field(default_factory=list)
    syntax: bool = False
    review: bool = False
    may_use_hooks: bool = False
    gaps: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def listed_in(variable: str) -> tuple[str, ...]:
    return tuple(os.environ.get(variable, "").replace(",", " ").split())


def skipped_by_request(request: Request, profile: Profile) -> tuple[str, ...]:
    """In a git hook, the frameworks' own variables skip a hook too."""
    ids = (*listed_in("SKIP"), *listed_in("PREK_SKIP")) if request.stage in (Stage.COMMIT, Stage.PUSH) else ()
    hooks = (check.id for check in profile.checks if check.hook in ids and not is_under_framework())
    return (*request.skip, *listed_in("GREENGATE_SKIP"), *hooks)


def plan_for(
    request: Request, trees: Trees, policy: Policy, touched: Sequence[str] | None, ignored: Ignored
) -> Plan:
    """`touched` is None for a run of everything."""
    profile = policy.profile
    for option, names in (
        ("--only", request.only),
        ("--skip", request.skip),
        ("--accept", [name for name in request.accept if name not in ACCEPTABLE_RULES]),
    ):
        # The check may be one that the unreadable manifest defines. The run then reports that file.
        if names and not _unreadable(profile, touched):
            select.refuse_unknown(option, names, profile)
    tiers = request.tiers or policy.settings.tiers_at(request.stage)
    skipped = skipped_by_request(request, profile)
    first = (not request.shard or request.shard[0] == 1) and not request.message

    def is_wanted(check_id: str, tier: Tier | None) -> bool:
        return (
            selects(request.only, check_id)
            if request.only and not request.tiers
            else (tier in (None, *tiers) and (not request.only or selects(request.only, check_id)))
        )

    plan = Plan(
        syntax=first and is_wanted("syntax", Tier.SYNTAX) and "syntax" not in skipped,
        review=first and is_wanted("review", None) and "review" not in skipped,
        notes=[f"{name} was skipped, as you asked." for name in select.BUILT_IN if name in skipped and first],
    )
    wanted = [check for check in profile.checks if is_wanted(check.id, check.tier)]
    wanted = [check for check in wanted if is_for_this_run(check, request)]
    irregular = {
        path for edit in trees.change.edits if not edit.regular for path in (edit.old, edit.new) if path
    }
    checks = select.started_by(wanted, profile, touched, irregular)
    # A message is checked whatever the commit touches.
    checks += [
        each for each in wanted if (request.message or each.kind is Kind.MESSAGE) and each not in checks
    ]
    if request.shard:
        checks = select.of_shard(checks, *request.shard)
    answers = _answers(request, policy)
    lacks = _grant_keeper(request, trees, answers, [each for each in checks if not selects(skipped, each.id)])
    runnable = []
    for check in checks:
        if selects(skipped, check.id):
            plan.set_aside.append(result_for(check, CheckStatus.SKIPPED, "skipped, as you asked"))
        elif check.needs_hook_runner and is_under_framework():
            plan.set_aside.append(result_for(check, CheckStatus.SKIPPED, "its own runner runs it"))
        elif check.id in request.out_of_order:
            plan.set_aside.append(request.out_of_order[check.id])
        elif waiting := lacks(check, True):
            plan.set_aside.append(waiting)
        elif ready := _after_fresh_builds(check, plan, trees, policy, lacks, ignored):
            runnable.append(ready)
    needed = select.with_needs(runnable, profile.checks)
    plan.checks = [check for check in needed if not selects(skipped, check.id) and not lacks(check, True)]
    plan.may_use_hooks = bool(answers.get(Grant.HOOKS))
    if request.message:  # The commit's own run has named the hooks that are left out.
        plan.set_aside = [each for each in plan.set_aside if each.kind is Kind.MESSAGE]
    required = _required(policy, plan.set_aside, checks, answers, request.stage)
    plan.gaps = required or _asked_for(request, plan.set_aside)
    if first and (touched is None or touched):
        plan.gaps += _gaps(policy, lacks, touched)
        if request.stage in (Stage.RUN, Stage.CI) and not request.only:
            plan.notes += profile.not_run_summary
    return plan


def grants_for(check: Check, stage: Stage) -> list[Grant]:
    # A repository's own commands are consented to by whoever runs the gate, but not by an agent.
    by_agent = stage is Stage.AGENT and check.configured and not check.grants
    return sorted({Grant.COMMANDS} if by_agent else check.grants)


#: The skipped result of a check that lacks a grant, or None. The second argument says whether to ask the user.
Lacks = Callable[[Check, bool], CheckResult | None]


def _answers(request: Request, policy: Policy) -> dict[Grant, bool | None]:
    answers: dict[Grant, bool | None] = {**policy.grants}
    answers |= dict.fromkeys(request.allow, True)
    if request.stage is Stage.CI:
        answers |= dict.fromkeys({*Grant} - {Grant.HOOKS} | {*policy.settings.require_grants}, True)
    return answers


def _required(
    policy: Policy,
    set_aside: Sequence[CheckResult],
    checks: Sequence[Check],
    answers: dict[Grant, bool | None],
    stage: Stage,
) -> list[str]:
    """A gap for each grant that the repository requires, and that a skipped check lacks."""
    waiting = {result.id for result in set_aside if result.awaits}
    return [
        f"This repository requires the `{grant}` grant, and without it {some_of(names)} did not run. "
        f"Run `greengate allow {grant}`."
        for grant in dict.fromkeys(policy.settings.require_grants)
        if not answers.get(grant)
        if (names := [each.id for each in checks if each.id in waiting and grant in grants_for(each, stage)])
    ]


def _asked_for(request: Request, set_aside: Sequence[CheckResult]) -> list[str]:
    """A run of named checks, or of only the tests or builds, cannot pass without them."""
    is_chosen = request.only or (request.tiers and {*request.tiers} <= {Tier.TEST, Tier.BUILD})
    waiting = [each for each in set_aside if each.awaits and not each.advisory]
    if not (is_chosen and waiting):
        return []
    names, grants = [each.id for each in waiting], sorted({str(each.awaits) for each in waiting})
    return [f"You asked for {some_of(names)}, which did not run. Run `greengate allow {' '.join(grants)}`."]


def _grant_keeper(
    request: Request, trees: Trees, answers: dict[Grant, bool | None], checks: Sequence[Check]
) -> Lacks:
    """Each grant is asked for at most once in a run, and only when a check waits for it."""

    def lacks(check: Check, may_ask: bool) -> CheckResult | None:
        for grant in grants_for(check, request.stage):
            if grant not in answers and may_ask:
                waiting = [each for each in checks if grant in grants_for(each, request.stage)] or [check]
                answer = answers[grant] = request.ask(grant, waiting) if request.ask else None
                if answer is not None:
                    preferences.set_grant(trees.repository.common_dir, grant, answer)
            if not answers.get(grant):
                state = "is denied" if answers.get(grant) is False else "has not been given"
                reason = f"the `{grant}` grant {state}. `greengate allow {grant}` gives it"
                return replace(result_for(check, CheckStatus.SKIPPED, reason), awaits=grant)
        return None

    return lacks


def _after_fresh_builds(
    check: Check, plan: Plan, trees: Trees, policy: Policy, lacks: Lacks, ignored: Ignored
) -> Check | None:
    """The check, to run after the builds that it reads. If it would prove nothing, it is set aside."""
    root, after = trees.repository.root, list(check.after)
    for project in builds.read_by(check, policy.profile):
        sources, missing = builds.sources_among(trees.touched, project), builds.is_missing(project, root)
        if not (sources or missing):
            continue
        # The work tree's build is not one of any other tree.
        outdated = not missing and (
            trees.candidate.tree != trees.snapshot.tree
            or builds.is_older_than(project, sources, root, ignored.files)
        )
        maker = builds.maker_of(project, policy.profile)
        remedy = "Build it, or run `greengate allow build` to have it built" if maker else "Build it first"
        if maker and not lacks(maker, outdated):
            after.append(maker.id)
        elif outdated:
            reason = f"it reads {project.outputs[0]}, which was built before your change. {remedy}"
            plan.set_aside.append(result_for(check, CheckStatus.INCOMPLETE, reason))
            return None
        elif missing:  # If the check passes without it, it does not read it.
            plan.unbuilt[check.id] = f"{project.outputs[0]} is not built. {remedy}"
    return replace(check, after=tuple(dict.fromkeys(after)))


def _unreadable(profile: Profile, touched: Sequence[str] | None) -> list[str]:
    return [
        f"{problem.path} cannot be read, so its checks did not run: {secrets.redact(problem.message)}. "
        "Fix it, or add it to `ignore`."
        for problem in profile.problems
        if touched is None or any(globs.is_under(path, globs.parent(problem.path)) for path in touched)
    ]


def _gaps(policy: Policy, lacks: Lacks, touched: Sequence[str] | None) -> list[str]:
    profile = policy.profile
    gaps = _unreadable(profile, touched)
    is_left_to_runner = is_under_framework() and any(check.needs_hook_runner for check in profile.checks)
    any_runs = is_left_to_runner or not all(lacks(check, False) for check in profile.checks)
    if gaps or policy.settings.review_only or any_runs:
        return gaps
    if not profile.checks:
        return [_NOTHING_DETECTED]
    return [
        "Every check waits for a grant, so only syntax and the diff were checked. See `greengate allow --help`."
    ]


def installs_for(request: Request, policy: Policy) -> Installs:
    in_ci = request.stage is Stage.CI
    is_required = in_ci and Grant.INSTALL in policy.settings.require_grants
    is_given = Grant.INSTALL in request.allow or policy.grants.get(Grant.INSTALL, False)
    return Installs(is_allowed=is_given or is_required, is_last_resort=in_ci)


def once_install_is_allowed(
    request: Request, repository: Repository, policy: Policy, installs: Installs
) -> Request | None:
    """The request to run again, if the run lacked the grant and the user now gives it. Only a run shows the need."""
    if not (installs.refused and request.ask) or Grant.INSTALL in policy.grants:
        return None
    request.progress.pause()
    answer = request.ask(Grant.INSTALL, installs.refused)
    if answer is not None:
        preferences.set_grant(repository.common_dir, Grant.INSTALL, answer)
    return replace(request, allow=request.allow | {Grant.INSTALL}, out_of_order={}) if answer else None
