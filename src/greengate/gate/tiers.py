"""Running an agenda's checks, tier by tier."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

from greengate import system
from greengate.baseline.base import Base
from greengate.baseline.bench import Bench
from greengate.baseline.footing import Prerequisite
from greengate.baseline.judge import Judged, Trial, result_for
from greengate.baseline.side import Side
from greengate.gate.agenda import Agenda, listed_in
from greengate.gate.request import Request, Terms
from greengate.gate.subject import Subject
from greengate.model import CheckStatus, Finding, Kind, State, Tier
from greengate.repo import history
from greengate.run import plan, schedule
from greengate.run.bind import bind
from greengate.run.plan import Step, selects
from greengate.run.syntax.files import language_of
from greengate.store import cache
from greengate.values import frozen

ACCEPT_TRAILER = "Greengate-Accept"


@frozen
class Tiers:
    request: Request
    subject: Subject
    terms: Terms
    bench: Bench
    bases: Sequence[Base]
    #: None for a run of everything.
    touched: Sequence[str] | None
    recording: bool
    is_dropped: Callable[[Finding], bool]

    def run(self, agenda: Agenda) -> list[Judged]:
        judged = {each.result.id: each for each in (self._syntax() if agenda.syntax else ())}
        key = cache.digest("durations", str(self.subject.repository.root))
        durations: dict[str, float] = (
            cache.load("memos", key, dict) if len(agenda.steps) > 1 else None
        ) or {}
        steps = {step.check.id: step for step in agenda.steps}
        for wave in plan.waves(agenda.steps, lambda check_id: durations.get(check_id, float("inf"))):
            judge = partial(self._judge, steps=steps, earlier=judged)
            results = schedule.each(judge, wave, self._jobs, self.request.cancellation)
            judged |= {each.result.id: each for each in results}
        timed = {
            name: each.result.seconds
            for name, each in judged.items()
            if name in steps and each.result.seconds
        }
        if timed and len(steps) > 1:
            cache.save("memos", key, durations | timed)
        return list(judged.values())

    @property
    def _jobs(self) -> int:
        jobs = self.terms.settings.jobs if self.request.jobs is None else self.request.jobs
        return jobs or system.cores()

    def _syntax(self) -> list[Judged]:
        tree = self.subject.tree
        changed = self.subject.touched if self.recording or self.touched is not None else tree.paths
        paths = [
            path
            for path in changed
            if (language := language_of(path))
            and tree.is_file(path)
            and not self.is_dropped(Finding("syntax", language.name, "", path))
        ]
        if not paths:
            return []
        from greengate.baseline.syntax import judge_syntax

        root, redact = self.subject.repository.root, self.bench.executor.redact
        judged = judge_syntax(paths, tree, self.bases, root, self.terms.profile, redact)
        self.request.progress.finished(judged.result)
        return [judged]

    def _judge(self, step: Step, steps: Mapping[str, Step], earlier: Mapping[str, Judged]) -> Judged:
        judged = self._stopped(step, earlier)
        if judged is None:
            trial = self._trial(step, steps)
            is_needed = any(step.check.id in each.check.needs for each in steps.values())
            if self.request.record_only and not is_needed and trial.side.recorded_in_place():
                return Judged(result_for(step.check, CheckStatus.SKIPPED, "already recorded"))
            judged = trial.judge()
            if step.lacks and not self.recording:
                judged = _without_a_build(judged, step.lacks)
        self.request.progress.finished(judged.result)
        return judged

    def _stopped(self, step: Step, earlier: Mapping[str, Judged]) -> Judged | None:
        """A new failure in the first three tiers stops the later ones, as does one in a check that it needs."""
        check = step.check
        stoppers = (
            (Tier.SYNTAX, Tier.FAST, Tier.LINT) if check.kind in (Kind.TEST, Kind.BUILD) else (Tier.SYNTAX,)
        )
        for result in (each.result for each in earlier.values() if not each.result.advisory):
            failed = result.status is CheckStatus.FAILED
            if failed and (
                result.id in check.needs or (result.tier in stoppers and not self.request.everything)
            ):
                return Judged(result_for(check, CheckStatus.SKIPPED, f"not run, since {result.id} failed"))
            unmade = result.kind is Kind.BUILD and result.status is not CheckStatus.PASSED
            if unmade and result.id in check.needs:
                reason = f"it reads what {result.id} makes, and that did not pass. Mend the build first"
                return Judged(result_for(check, CheckStatus.INCOMPLETE, reason))
        return None

    def _trial(self, step: Step, steps: Mapping[str, Step]) -> Trial:
        check, profile, root = step.check, self.terms.profile, self.subject.repository.root
        prerequisites = tuple(
            Prerequisite(
                bind(first, profile, root),
                tuple(
                    folder for each in profile.projects if each.dir == first.dir for folder in each.outputs
                ),
            )
            for wave in plan.waves(plan.with_needs([step], profile), lambda _: 0)
            for first in (each.check for each in wave)
            if first.id != check.id and first.id in steps
        )
        side = Side(
            self.bench, bind(check, profile, root), step.reach, self.subject.tree, "candidate", prerequisites
        )
        return Trial(
            side=side,
            bases=self.bases,
            touched=self.touched,
            recording=self.recording,
            may_narrow_tests=self.request.stage in self.terms.settings.narrow_tests
            and not self.subject.scope,
            is_accepted=lambda: selects(self._accepted, check.id),
            is_dropped=self.is_dropped,
        )

    @cached_property
    def _accepted(self) -> tuple[str, ...]:
        repository = self.subject.repository
        head = self.subject.candidate.commit or (repository.head and repository.head.commit)
        base = self.bases[0].revision.commit
        trailers = (
            history.trailers(repository, ACCEPT_TRAILER, base, head) if base and head and base != head else ()
        )
        return (*self.request.accept, *listed_in("GREENGATE_ACCEPT"), *trailers)


def _without_a_build(judged: Judged, lack: str) -> Judged:
    """Failures on both sides may all come from the missing build, and hide or mimic the change's own."""
    result = judged.result
    old = any(finding.state is State.KNOWN for finding in judged.findings)
    if not (old or result.status is CheckStatus.INCOMPLETE):
        return judged
    reason = f"it fails on the base too, and {lack}"
    findings = (
        replace(each, state=State.UNDECIDED) if each.state is State.NEW else each for each in judged.findings
    )
    return Judged(replace(result, status=CheckStatus.INCOMPLETE, reason=reason, fix=None), tuple(findings))
