"""What did this change break? `_run` shows the order: trees, policy, plan, checks, review, verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from greengate import system
from greengate.baseline.context import RunContext
from greengate.baseline.lines import Base
from greengate.errors import CannotJudgeError, GreengateError
from greengate.gate import checks, findings, message_hook, storing, unseen
from greengate.gate.evidence import lines_to_measure, tested_lines, with_evidence
from greengate.gate.hooks import Hooks
from greengate.gate.plan import installs_for, listed_in, once_install_is_allowed, plan_for
from greengate.gate.policy import policy_of, profile_of, settings_of, with_named
from greengate.gate.recording import record
from greengate.gate.request import Policy, Request
from greengate.gate.reviewing import reviewed
from greengate.gate.trees import Trees, mode_of, trees_of
from greengate.model import Change, Mode, Profile, Revision, Stage, Verdict
from greengate.repo import history, snapshot
from greengate.repo.repository import Repository
from greengate.run.ignored import Ignored
from greengate.run.inputs import Inputs
from greengate.run.redaction import Redactor
from greengate.run.schedule import Background
from greengate.run.select import selects
from greengate.store import marks, pruning
from greengate.values import replace

ACCEPT_TRAILER = "Greengate-Accept"


def run(request: Request) -> Verdict:
    taken, request = request.trees, replace(request, trees=None)
    if taken:
        with suppress(CannotJudgeError):  # The usual way, below, may repair that.
            return _run(request, taken())
    repository = Repository.open(request.directory)
    if not repository.versioned:
        from greengate.gate import umbrella

        if members := umbrella.members(repository.root):
            return umbrella.run_in_each(request, repository.root, members, run)
    try:
        return _run(request, trees_of(request, repository))
    except CannotJudgeError:
        if not repository.discard_damaged_objects():
            raise
        return _run(request, trees_of(request, Repository.open(request.directory)))


def _run(request: Request, trees: Trees, saved_meanwhile: Sequence[str] = ()) -> Verdict:
    repository = trees.repository
    policy = with_named(request.policy or policy_of(repository, trees.tree), request.only)
    if request.may_fix and policy.settings.fix_on_commit:
        from greengate.gate import commit_fixes

        fixed = commit_fixes.apply(request, trees, policy)
        checked = run(replace(request, may_fix=False))
        return replace(checked, notes=(*fixed, *checked.notes))
    mode = mode_of(request, trees)
    whole = mode is Mode.RECORD or ((mode is Mode.ALL or not trees.parents) and not trees.scope)
    touched = None if whole else trees.touched
    ignored = Ignored(repository, trees.snapshot, policy.profile, trees.untracked_by_change)
    plan = plan_for(request, trees, policy, touched, ignored)
    hooks = Hooks(request, trees, policy, plan.may_use_hooks)

    redact = Redactor(trees.change, repository.root)
    review = Background(lambda: reviewed(request, trees, policy.settings, redact) if plan.review else [])

    def announce(check_id: str, doing: str) -> None:
        request.progress.started(check_id, doing)
        review.begin()

    measures = plan.review and mode is Mode.CHANGE
    jobs = (policy.settings.jobs if request.jobs is None else request.jobs) or system.cores()
    context = RunContext(
        repository=repository,
        snapshot=trees.snapshot,
        ignored=ignored,
        profile=policy.profile,
        mode=mode,
        candidate=trees.candidate,
        head=trees.head,
        bases=_bases(request, trees, policy) if mode is Mode.CHANGE else [],
        touched=touched,
        planned={check.id: Inputs(check, policy.profile) for check in plan.checks},
        began_ns=request.began_ns,
        timeout=policy.settings.timeout,
        use_cache=request.use_cache,
        may_narrow_tests=request.stage in policy.settings.narrow_tests and not trees.scope,
        may_follow_imports=request.stage is not Stage.CI,
        may_overlap=jobs > 1,
        shard=request.shard if request.shard and request.shard[1] > 1 else None,
        lines_to_measure=cache(lambda: lines_to_measure(request, trees, policy.settings) if measures else {}),
        may_run_in_place=not saved_meanwhile,
        is_accepted=_acceptance(request, trees),
        is_dropped=findings.dropper(policy.settings, trees, only_named=mode is Mode.ALL),
        redact=redact,
        cancellation=request.cancellation,
        announce=announce,
        explain_wait=request.progress.waiting,
        pin=hooks.pin,
        installs=installs_for(request, policy),
    )
    evaluated = checks.run_all(request, trees, plan, context, hooks, jobs)
    if allowed := once_install_is_allowed(request, repository, policy, context.installs):
        return _run(allowed, trees, saved_meanwhile)
    if request.stage is Stage.COMMIT and not request.message:
        message_hook.tell(repository.root, has_checks=hooks.has_message_checks)

    reviewed_all = (
        with_evidence(request, trees, policy.settings, context, review.result()) if plan.review else []
    )

    written = snapshot.touched_since(repository, trees.snapshot) if context.ran_in_place else []
    context.store_pending(written)
    rewritten = unseen.read_among(written, trees, context.ran_in_place)
    # What is being committed or pushed has not changed, so a mirror can check it.
    if rewritten and trees.is_fixed:
        return _run(request, trees, written)
    gaps, notes = unseen.remarks(trees, policy, saved_meanwhile or written, rewritten)

    if plan.checks:
        marks.note_run(repository.common_dir)
    pruning.prune_when_due()
    order = {check.id: at for at, check in enumerate(policy.profile.checks)}
    results = [*(result for result, _ in evaluated), *plan.set_aside]
    found = [*(finding for _, own in evaluated for finding in own), *reviewed_all]
    if mode is Mode.CHANGE and (changed := [path for path in trees.touched if trees.tree.is_submodule(path)]):
        from greengate.gate import submodules

        inner, note = submodules.examine(request, trees, policy, plan, changed)
        found += [each for each in inner if not context.is_dropped(each)]
        notes.append(note)
    verdict = Verdict(
        base=trees.parents[0] if trees.parents and mode is not Mode.ALL else None,
        candidate=trees.candidate,
        checks=tuple(sorted(results, key=lambda result: order.get(result.id, -1))),
        findings=findings.finished(found, trees.tree),
        gaps=(*plan.gaps, *gaps),
        notes=(*plan.notes, *notes, *context.notes, *hooks.version_notes(plan.checks)),
        counts_all=mode is Mode.ALL,
        changed_lines=tested_lines(context),
        shard="/".join(map(str, request.shard)) if request.shard else None,
    )
    if not request.message:
        record(repository.common_dir, request, verdict, whole=whole)
        storing.store(hooks, plan, context, verdict)
    return verdict


def _bases(request: Request, trees: Trees, policy: Policy) -> list[Base]:
    repository = trees.repository

    def base(revision: Revision, change: Change) -> Base:
        def profile() -> Profile:
            tree = repository.tree(revision.tree)
            if request.policy:
                return profile_of(tree, policy.settings)
            try:
                return profile_of(tree, settings_of(repository, tree))
            except GreengateError:  # The change fixes the configuration.
                return policy.profile

        def began_ns() -> int:
            commit = revision.commit
            return history.commit_time(repository, commit) * 10**9 if commit else request.began_ns

        return Base(revision, change, cache(profile), cache(began_ns))

    return list(map(base, trees.parents, trees.changes))


def _acceptance(request: Request, trees: Trees) -> Callable[[str], bool]:
    @cache
    def names() -> tuple[str, ...]:
        base, head = trees.parents[0].commit if trees.parents else None, trees.head
        trailers = (
            history.trailers(trees.repository, ACCEPT_TRAILER, base, head)
            if base and head != base and head
            else ()
        )
        return (*request.accept, *listed_in("GREENGATE_ACCEPT"), *trailers)

    return lambda name: selects(names(), name)
