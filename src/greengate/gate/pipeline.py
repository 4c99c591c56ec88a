"""What did this change break?"""

from __future__ import annotations

from contextlib import ExitStack
from functools import cache

from greengate.baseline.base import Base
from greengate.baseline.bench import Bench, ignored_part
from greengate.errors import CannotJudgeError, GreengateError
from greengate.gate import findings
from greengate.gate.agenda import agenda_for
from greengate.gate.recording import record
from greengate.gate.request import Request, Terms
from greengate.gate.reviewing import reviewed
from greengate.gate.subject import Subject, is_recording, subject_of
from greengate.gate.terms import profile_of, settings_of, terms_of
from greengate.gate.tiers import Tiers
from greengate.gate.unseen import Unseen
from greengate.model import Change, Profile, Revision, Verdict
from greengate.repo import history, snapshot
from greengate.repo.repository import Repository
from greengate.run.execute import Executor
from greengate.run.redaction import Redactor
from greengate.run.schedule import Aside
from greengate.store import marks, pruning


def judge(request: Request) -> Verdict:
    repository = Repository.open(request.directory)
    if not repository.versioned:
        from greengate.gate import umbrella

        if members := umbrella.members(repository.root):
            return umbrella.judge_each(request, repository.root, members, judge)
    try:
        return _judge(request, repository)
    except CannotJudgeError:
        if not repository.discard_damaged_objects():
            raise
        return _judge(request, Repository.open(request.directory))


def _judge(request: Request, repository: Repository) -> Verdict:
    subject = subject_of(request, repository)
    terms = request.terms or terms_of(repository, subject.tree)
    recording = is_recording(request, subject)
    whole = recording or ((request.everything or not subject.parents) and not subject.scope)
    touched = None if whole else subject.touched
    bases = [] if recording or request.everything else _bases(request, subject, terms)
    ignored = ignored_part(repository, subject.snapshot, terms.profile)
    agenda = agenda_for(request, subject, terms, touched, ignored)

    redact = Redactor(subject.change)
    executor = Executor(repository.cache_dir, terms.settings.timeout, request.cancellation, redact)
    reaches = [step.reach for step in agenda.steps]
    is_dropped = findings.dropper(terms.settings, subject, only_named=request.everything)
    review = Aside(lambda: reviewed(request, subject, terms.settings, redact) if agenda.review else [])

    def announce(check_id: str, doing: str) -> None:
        request.progress.started(check_id, doing)
        review.begin()

    with ExitStack() as held:
        bench = Bench(
            repository, subject.snapshot, ignored, executor, request.use_cache, reaches, held, announce
        )
        judged = Tiers(request, subject, terms, bench, bases, touched, recording, is_dropped).run(agenda)
    written = snapshot.touched_since(repository, subject.snapshot) if bench.ran_in_place else []
    bench.settle(written)
    unseen = Unseen(request, subject, terms, written, bench.ran_in_place)
    found = [*(finding for each in judged for finding in each.findings), *review.result()]

    if agenda.steps:
        marks.note_run(repository.common_dir)
    pruning.prune_when_due()
    order = {check.id: at for at, check in enumerate(terms.profile.checks)}
    results = [*(each.result for each in judged), *agenda.set_aside]
    verdict = Verdict(
        base=subject.parents[0] if subject.parents and not request.everything else None,
        candidate=subject.candidate,
        checks=tuple(sorted(results, key=lambda result: order.get(result.id, -1))),
        findings=findings.finished(found, subject.tree),
        gaps=(*agenda.gaps, *unseen.gaps()),
        notes=(*agenda.notes, *unseen.notes()),
        shard="/".join(map(str, request.shard)) if request.shard else None,
    )
    record(repository.common_dir, request, verdict, whole=whole)
    return verdict


def _bases(request: Request, subject: Subject, terms: Terms) -> list[Base]:
    repository = subject.repository

    def base(slot: str, revision: Revision, change: Change) -> Base:
        def profile() -> Profile:
            tree = repository.tree(revision.tree)
            if request.terms:
                return profile_of(tree, terms.settings)
            try:
                return profile_of(tree, settings_of(repository, tree))
            except GreengateError:  # The change mends the configuration.
                return terms.profile

        def began_ns() -> int:
            return (
                history.commit_time(repository, revision.commit) * 10**9
                if revision.commit
                else request.base_taken_ns or 0
            )

        return Base(revision, change, cache(profile), cache(began_ns), slot)

    pairs = zip(subject.parents, subject.changes, strict=False)
    return [base(f"base-{number}", revision, change) for number, (revision, change) in enumerate(pairs, 1)]
