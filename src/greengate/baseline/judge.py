"""One check, from running it to saying whether the change broke it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from greengate import secrets
from greengate.baseline.base import Base, Inquiry, is_service_down
from greengate.baseline.compare import Comparison, also_excused_by, either, stated, without_old_warnings
from greengate.baseline.retry import retry
from greengate.baseline.side import Side
from greengate.model import Check, CheckResult, CheckStatus, Finding, Kind, Severity, State
from greengate.run import narrow
from greengate.run.fixes import fix_command
from greengate.run.outcome import Outcome
from greengate.run.site import Site
from greengate.text import plural, some_of
from greengate.tools.reading import Reading
from greengate.tools.tool import Argv
from greengate.values import frozen


@frozen
class Judged:
    result: CheckResult
    findings: tuple[Finding, ...] = ()


def result_for(check: Check, status: CheckStatus, reason: str | None = None) -> CheckResult:
    return CheckResult(
        check.id,
        check.kind,
        check.dir,
        secrets.redact(check.command),
        status,
        reason=reason,
        advisory=check.advisory,
    )


@frozen
class Trial:
    side: Side
    #: The first is the one that the change is read against. With none, every failure counts.
    bases: Sequence[Base]
    #: The paths that the change touches; None runs the whole check.
    touched: Sequence[str] | None
    #: True where the candidate is its own base: all that fails is known.
    recording: bool
    may_narrow_tests: bool
    #: Whether the user takes its new findings in unchanged lines as known.
    is_accepted: Callable[[], bool]
    is_dropped: Callable[[Finding], bool]

    def judge(self) -> Judged:
        side, check = self.side, self.side.binding.check
        if side.binding.unavailable:
            result = result_for(check, CheckStatus.UNAVAILABLE, side.binding.unavailable)
            return Judged(replace(result, environment=True))
        outcome, files, argv = self._first_run()
        inquiries = [Inquiry(side, base, files, whole=argv is None) for base in self.bases]
        outcome, comparison = self._decide(outcome, argv, inquiries)
        if files is None:
            side.store(outcome, argv, whole=argv is None)
        findings = [replace(f, source=check.id) for f in (*comparison.findings, *outcome.flaky)]
        comparison = replace(comparison, findings=tuple(f for f in findings if not self.is_dropped(f)))
        comparison, missing = self._without_missing_packages(comparison)
        if missing and not comparison.errors(State.NEW):
            said = f"{some_of(missing)} is declared, and cannot be imported"
            outcome = replace(outcome, reading=Reading(trouble=said, missing=True))
        if inquiries and comparison.errors(State.NEW) and self.is_accepted():
            comparison = self._accept(comparison)
        if comparison.escalated and not inquiries[0].tightened_by:
            comparison = without_old_warnings(comparison)
        return self._conclude(outcome, comparison, inquiries, argv)

    def _first_run(self) -> tuple[Outcome, list[str] | None, Argv | None]:
        """The candidate's outcome, and the files or the command that it was narrowed to."""
        side, check, tool = self.side, self.side.binding.check, self.side.binding.tool
        change = self.bases[0].change if self.bases and self.touched is not None else None
        if (
            change
            and (files := narrow.files_to_judge(check, tool, side.reach, change, self.touched or ()))
            is not None
        ):
            on_files = side.on_files(files)
            assert on_files
            if not self._may_pass_over(on_files):
                return on_files, files, None
        if side.is_sealed and (stored := side.stored()):
            return stored, None, None
        if (
            change
            and self.may_narrow_tests
            and (argv := narrow.related_command(check, tool, side.reach, change))
        ):
            outcome = (side.stored(argv) if side.is_sealed else None) or side.run(argv)
            if outcome.reading.tests_run != 0:
                return outcome, None, argv
        return side.run(), None, None

    def _may_pass_over(self, outcome: Outcome) -> bool:
        """Whether the whole check may skip a red file: many heed `.gitignore`, but not for a file that is named."""
        red = sorted({finding.path for finding in outcome.findings if finding.path})
        if not red or narrow.takes_files(self.side.binding.check):
            return False
        return bool(self.side.bench.repository.ignored_among(red, tracked_too=True))

    def _decide(
        self, outcome: Outcome, argv: Argv | None, inquiries: list[Inquiry]
    ) -> tuple[Outcome, Comparison]:
        if outcome.aborted:
            return outcome, Comparison()
        if outcome.green:
            return outcome, inquiries[0].fixed(outcome) if len(inquiries) == 1 else Comparison()
        stored = inquiries[0].from_storage(outcome) if inquiries else None
        if stored and stored.is_excused:
            return outcome, stored
        retried = retry(self.side, outcome, argv)
        outcome = retried.outcome
        if outcome.green:
            return outcome, Comparison()
        if not inquiries:
            return outcome, self._without_a_base(outcome)

        def asked(inquiry: Inquiry) -> Comparison:
            answer = inquiry.ask(outcome, fail_alone=retried.fail_alone)
            # A test that fails alone on the base may have passed there after another, which the change broke.
            if retried.fail_alone and not (self.may_narrow_tests or answer.errors(State.NEW)):
                return inquiry.ask(outcome, fail_alone=False)
            return answer

        comparison = asked(inquiries[0])
        for former in inquiries[0].of_former_projects(comparison.errors(State.NEW)):
            comparison = also_excused_by(comparison, former.ask(outcome, fail_alone=False))
        for other in inquiries[1:]:
            if not comparison.is_excused:
                comparison = either(comparison, asked(other))
        return outcome, comparison

    def _without_a_base(self, outcome: Outcome) -> Comparison:
        if trouble := outcome.reading.trouble:
            return Comparison(doubt=f"it could not do its work. Mend its set-up; {trouble}")
        findings = (Finding("", "failed", outcome.opaque),) if outcome.opaque else outcome.findings
        return Comparison(stated(findings, State.KNOWN if self.recording else State.NEW))

    def _without_missing_packages(self, comparison: Comparison) -> tuple[Comparison, list[str]]:
        """Importing a dependency that is declared and not installed is the machine's fault."""
        binding, repository = self.side.binding, self.side.bench.repository
        placement = Site.in_place(repository, self.side.tree).place(binding)
        own = (
            {project.name for base in self.bases for project in base.profile().projects}
            if comparison.errors(State.NEW)
            else ()
        )
        absent = {
            message: name
            for message in {finding.message for finding in comparison.errors(State.NEW)}
            for ecosystem in binding.ecosystems
            if (name := ecosystem.missing_package(placement, message)) and name not in own
        }
        if not absent:
            return comparison, []
        findings = (
            replace(f, state=State.UNDECIDED) if f.state is State.NEW and f.message in absent else f
            for f in comparison.findings
        )
        return replace(comparison, findings=tuple(findings)), sorted(set(absent.values()))

    def _accept(self, comparison: Comparison) -> Comparison:
        lines = self.bases[0].lines
        taken = {f for f in comparison.errors(State.NEW) if f.path and not lines.is_on_changed_line(f)}
        if not taken:
            return comparison
        message = f"{plural(len(taken), 'new finding')} in unchanged lines taken as known, as was asked"
        notice = Finding(self.side.binding.check.id, "accepted", message, severity=Severity.NOTICE)
        findings = (replace(f, state=State.KNOWN) if f in taken else f for f in comparison.findings)
        return replace(comparison, findings=(*findings, notice))

    def _conclude(
        self, outcome: Outcome, comparison: Comparison, inquiries: list[Inquiry], argv: Argv | None
    ) -> Judged:
        binding = self.side.binding
        check, findings = binding.check, comparison.findings
        new = comparison.errors(State.NEW)
        uninstalled = outcome.reading.missing and (
            not new or any(each.altered_dependencies for each in inquiries)
        )
        if uninstalled:
            remedy = f"Run `{binding.install}`" if binding.install else "Install it"
            status, findings = CheckStatus.UNAVAILABLE, ()
            reason: str | None = (
                f"something that it needs is not installed. {remedy}; {outcome.reading.trouble}"
            )
        elif new:
            status, reason = CheckStatus.FAILED, self._why_unchanged_code_fails(new, inquiries)
        elif reason := self._gap(outcome, comparison):
            status = CheckStatus.INCOMPLETE
        else:
            status = CheckStatus.KNOWN if comparison.errors(State.KNOWN) else CheckStatus.PASSED
        if check.advisory:
            findings = tuple(
                replace(f, severity=Severity.WARNING) if f.severity is Severity.ERROR else f for f in findings
            )
        fix = fix_command(binding, self.side.bench.repository.root, outcome.reading, new, self.touched)
        result = replace(
            result_for(replace(check, argv=argv) if argv else check, status, reason),
            cached=outcome.cached,
            seconds=outcome.seconds,
            log=outcome.log,
            fix=fix,
            environment=bool(uninstalled or outcome.aborted or (not new and is_service_down(outcome))),
        )
        return Judged(result, findings)

    def _gap(self, outcome: Outcome, comparison: Comparison) -> str | None:
        """Why a run in which nothing new was found still proves nothing."""
        reading = outcome.reading
        if outcome.aborted:
            return reading.trouble
        if comparison.doubt and (not outcome.readable or comparison.errors(State.UNDECIDED)):
            return comparison.doubt
        if outcome.doubt:
            return f"it ran in a mirror that cannot be trusted: {outcome.doubt}. Run it with nothing unstaged"
        if reading.tests_run == 0 and self.side.binding.check.kind is Kind.TEST:
            return (
                "no test ran. Mend what stops them or add one, or turn the check off with `enabled = false`"
            )
        if self.recording:
            return None
        if reading.stopped:
            return f"an old failure stops it early, and may hide a new one: {reading.stopped}. Mend that failure first"
        for path in reading.unread:
            if (
                self.bases
                and self.bases[0].lines.is_edited(path)
                and not self.is_dropped(Finding("", "", "", path))
            ):
                return f"an old error keeps it from reading {path}, which the change edits. Mend that error first"
        return None

    def _why_unchanged_code_fails(self, new: list[Finding], inquiries: list[Inquiry]) -> str | None:
        check = self.side.binding.check
        if not inquiries or check.kind in (Kind.TEST, Kind.BUILD):
            return None
        old_code = [f for f in new if f.path and not self.bases[0].lines.is_on_changed_line(f)]
        if not old_code or not (cause := inquiries[0].tightened_by):
            return None
        return (
            f"the change {cause}, so what it now finds in unchanged code is new. To adopt the rule without "
            f"mending that first: `--accept {check.id}`, then the commit trailer `Greengate-Accept: {check.id}`"
        )
