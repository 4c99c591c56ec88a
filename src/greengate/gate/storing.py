"""Storing a pass for `gate/shortcut.py`, with all that it depends on.

Only a verdict that the engine would make from stored results alone is kept, so the shortcut trusts nothing more.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from greengate.baseline import results
from greengate.baseline.context import RunContext
from greengate.baseline.runner import CheckRunner
from greengate.gate import shortcut
from greengate.gate.hooks import Hooks
from greengate.gate.plan import Plan, plan_for
from greengate.gate.policy import policy_of
from greengate.gate.request import Request
from greengate.gate.trees import Trees
from greengate.model import EVIDENCE_RULES, Grant, Kind, Mode, Stage, Verdict
from greengate.report import text
from greengate.run import fingerprint
from greengate.run.variables import user_variables
from greengate.store import cache, database, places
from greengate.values import replace

#: With more files to look at, the shortcut would be no quicker than the engine.
_MOST_WATCHED = 5000
_HOOK_STAGES = (Stage.COMMIT, Stage.PUSH)


def store(hooks: Hooks, plan: Plan, context: RunContext, verdict: Verdict) -> None:
    """`hooks` holds the run's request, trees and policy."""
    request, trees, policy = hooks.request, hooks.trees, hooks.policy
    repository, root = trees.repository, trees.repository.root
    if not (repository.head and _is_a_plain_change(request, trees, plan, context)):
        return
    runners = {runner.check.id: runner for runner, _, _ in context.finished if _is_reusable(runner)}
    # A commit needs no answer for itself.
    stages = (Stage.PUSH,) if request.stage is Stage.COMMIT or policy.settings.fix_on_commit else _HOOK_STAGES
    plans = {
        stage: plan_for(Request(root, stage, staged=True), trees, policy, trees.touched, context.ignored)
        for stage in stages
        if runners or not plan.checks
    }
    verdicts = {
        stage: answer
        for stage, other in plans.items()
        if other.may_use_hooks == plan.may_use_hooks
        and all(check.id in runners and check == runners[check.id].check for check in other.checks)
        and _is_worth_storing(answer := _as_planned(verdict, other, hooks), hooks.version_notes(other.checks))
    }
    used = list({check.id: runners[check.id] for stage in verdicts for check in plans[stage].checks}.values())
    stamps = _stamps(used, context) if verdicts else None
    if stamps is None:
        return
    # Any run may write the state, so its time proves nothing. Read the decisions again, after looking at it.
    stamps[str(database.path())] = shortcut.stamp(str(database.path()))
    if policy_of(repository, trees.tree) != policy:
        return
    patterns = {fingerprint.patterned_configs(runner.binding.tool) for runner in used if runner.binding.tool}
    folders = [(str(folder), each) for each in patterns if each for folder in root.parents]
    stored = shortcut.StoredVerdict(
        stored_at=time.time(),
        base=str(repository.head.commit),
        tree=trees.candidate.tree,
        changed={path: trees.tree.entries.get(path) for path in trees.change.paths},
        summaries={str(stage): _summary(each) for stage, each in verdicts.items()},
        has_message_checks=hooks.has_message_checks,
        variables=shortcut.variables(),
        stamps=stamps,
        listings={asked: shortcut.listing(*asked) for asked in folders},
        ignored=shortcut.without_caches(list(trees.snapshot.ignored), context.ignored.caches),
        caches=context.ignored.caches,
    )
    cache.save("memos", shortcut.key_for(root), stored)


def _is_worth_storing(verdict: Verdict, version_notes: Sequence[str]) -> bool:
    """A note on a tool's version holds for as long as the verdict does. Any other is about one run."""
    return text.is_uneventful(replace(verdict, notes=tuple({*verdict.notes} - {*version_notes})))


def _summary(verdict: Verdict) -> shortcut.Summary:
    return text.summary(verdict), text.summary(verdict, colour=True)


def _is_a_plain_change(request: Request, trees: Trees, plan: Plan, context: RunContext) -> bool:
    """Whether the whole work tree was compared with HEAD, with nothing left out or excused by request."""
    head = trees.repository.head
    return bool(
        context.mode is Mode.CHANGE
        and request.use_cache
        and not (
            request.accept
            or Grant.INSTALL in request.allow
            or request.head
            or request.shard
            or trees.scope
            or trees.repository.absent
        )
        and plan.syntax
        and plan.review
        and head
        and [parent.tree for parent in trees.parents] == [head.tree]
        and trees.candidate.tree == trees.snapshot.tree
        and not (trees.snapshot.omitted or trees.untracked_by_change)
        and trees.change.edits
        and request.stage is not Stage.CI
    )


def _is_reusable(runner: CheckRunner) -> bool:
    check = runner.check
    if (
        check.kind in (Kind.TEST, Kind.BUILD)
        or runner.binding.installed
        or any(map(shortcut.is_unread, check.variables))
    ):
        return False
    # An agent's task began later than HEAD was made, so more generated files count as the base's.
    is_from_head = runner.context.bases[0].revision.commit or not results.ignored_inputs(runner)
    return bool(is_from_head) and results.is_cacheable(runner)


def _as_planned(verdict: Verdict, plan: Plan, hooks: Hooks) -> Verdict:
    """The part of a verdict that another stage would have come to."""
    ids = {*(check.id for check in plan.checks), *(("syntax",) if plan.syntax else ())}
    return replace(
        verdict,
        checks=(*(each for each in verdict.checks if each.id in ids), *plan.set_aside),
        findings=tuple(
            each
            for each in verdict.findings
            if each.source in ids or (each.source == "review" and each.rule not in EVIDENCE_RULES)
        ),
        changed_lines=None,
        gaps=(*verdict.gaps, *plan.gaps),
        notes=(
            *(each for each in verdict.notes if each not in hooks.policy.profile.not_run_summary),
            *plan.notes,
        ),
    )


def _stamps(runners: Sequence[CheckRunner], context: RunContext) -> dict[str, shortcut.Stamp] | None:
    """None if a check's inputs cannot be listed, or one of them was written since the run began."""
    watched = set(_of_the_run(context))
    for runner in runners:
        own = fingerprint.watched(runner.binding, context.repository.root)
        if own is None:
            return None
        watched.update(own)
    if len(watched) > _MOST_WATCHED:
        return None
    stamps = {str(path): shortcut.stamp(str(path)) for path in watched}
    is_older = all(max(each[1:3]) < context.snapshot.taken_ns for each in stamps.values() if each)
    return stamps if is_older else None


def _of_the_run(context: RunContext) -> Iterator[Path]:
    repository = context.repository
    yield from (places.user_config(), *repository.conversion.own_attribute_files)
    yield from map(Path, filter(None, user_variables()["PATH"].split(os.pathsep)))
    yield from (repository.root / path for path in context.ignored.watched)
