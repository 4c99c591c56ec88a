"""Finding out what a base already had: from a stored result where one serves, and otherwise in a mirror."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from greengate import globs
from greengate.baseline import dependencies, results, uncopied
from greengate.baseline.compare import RECORD_A_BASELINE, Comparison, compare, confirmed_by
from greengate.baseline.lines import Base
from greengate.baseline.retry import repeated, retry, selection_of
from greengate.baseline.runner import CheckRunner
from greengate.model import Check, Finding, Kind, State
from greengate.run import narrow
from greengate.run.bind import bind
from greengate.run.inputs import Inputs
from greengate.run.outcome import Outcome
from greengate.tools.tool import Argv
from greengate.values import frozen, replace

_SERVICE_DOWN = (
    r"(?i)connection ?refused|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|could not connect to|can't connect to"
    r"|name or service not known|failure in name resolution|cannot connect to the docker daemon"
)


def is_service_down(outcome: Outcome) -> bool:
    said = (outcome.opaque or "", *(finding.message for finding in outcome.findings if finding.test))
    return any(re.search(_SERVICE_DOWN, text) for text in said)


@frozen
class BaselineLookup:
    """What one base says to one check."""

    candidate: CheckRunner
    base: Base
    #: The files that the candidate's run was narrowed to.
    files: Sequence[str] | None
    #: False if it ran only the related tests.
    whole: bool
    #: Another project's check to ask, in place of the candidate's own.
    former: Check | None = None
    #: True once the user's dependencies have proved not to decide it.
    must_install: bool = False

    def of_former_projects(self, findings: Sequence[Finding]) -> list[BaselineLookup]:
        """For the findings in files that were moved here, the same tool's checks where those files were."""
        check = self.candidate.check
        olds = {self.base.lines.backward(finding.path) for finding in findings}
        moved = [path for path in olds if path and not globs.is_under(path, check.dir)]
        moved = [path for path in moved if self.base.lines.forward(path) != path]
        return [
            replace(self, former=replace(other, id=check.id), whole=False)
            for other in (self.base.profile().checks if moved and check.tool else ())
            if other.tool == check.tool and any(globs.is_under(path, other.dir) for path in moved)
        ]

    @cached_property
    def _check(self) -> Check | None:
        """The check as the base has it; None if the change brought it in."""
        if self.former:
            return self.former
        check = self.candidate.check
        theirs = self.base.profile().checks
        same = next((each for each in theirs if each.id == check.id), None)
        moved = (
            edit
            for edit in self.base.change.edits
            if edit.old and edit.new and globs.parent(edit.new) == check.dir
        )
        former = {globs.parent(edit.old or "") for edit in moved} | {check.dir}
        like = (
            each
            for each in theirs
            if each.tool == check.tool and each.kind == check.kind and each.dir in former
        )
        found = same or (next(like, None) if check.tool else None)
        return found and replace(found, id=check.id)

    @cached_property
    def runner(self) -> CheckRunner | None:
        """The check on the base; None if the change brought it in."""
        return self._with_own if isinstance(self._with_own, CheckRunner) else self._shared

    @cached_property
    def _with_own(self) -> CheckRunner | str | None:
        """The check on the base's own dependencies, or why they could not be installed; None if they are not due."""
        is_allowed = self.candidate.context.installs.is_allowed
        is_due = self.must_install or self.candidate.binding.installed or (is_allowed and self._altered)
        if is_due and self._shared and dependencies.can_install(self._shared):
            return dependencies.with_its_own(self._shared)
        return None

    @cached_property
    def _shared(self) -> CheckRunner | None:
        """The check on the base, with the candidate's dependencies."""
        if self._check is None:
            return None
        runner = replace(self.candidate, base=self.base)
        if self._check == runner.check:
            return runner
        profile = self.base.profile()
        root, installed = runner.context.repository.root, runner.binding.installed
        binding = runner.context.pin(bind(self._check, profile, root, installed))
        return replace(runner, binding=binding, inputs=Inputs(self._check, profile))

    @cached_property
    def _old_files(self) -> list[str]:
        """The base's files that the narrowed ones came from, and the deleted ones that code may have left."""
        binding, inputs = self.candidate.binding, self.candidate.inputs
        deleted = (edit.path for edit in self.base.change.edits if edit.new is None and edit.regular)
        named = filter(None, map(self.base.lines.backward, self.files or ()))
        return [*named, *narrow.among_targets(binding.check, binding.tool, inputs, deleted)]

    @property
    def _runs_on_files(self) -> bool:
        """Whether the base is narrowed as the candidate was. Its own command may cover other files."""
        return self.files is not None and self._check == self.candidate.check

    @cached_property
    def _altered(self) -> str | None:
        return dependencies.altered_by(self.candidate, self.base)

    @property
    def altered_dependencies(self) -> str | None:
        """The file through which the change alters what is installed, where the base has to share that."""
        return None if not self._altered or isinstance(self._with_own, CheckRunner) else self._altered

    @property
    def tightened_by(self) -> str | None:
        """What in the change may have made the check stricter."""
        if self._check is None:
            return "adds this check"
        if self._check.argv != self.candidate.check.argv:
            return "alters this check's command"
        inputs = self.candidate.inputs
        path = next(
            (path for path in self.base.change.paths if inputs.is_rule_file(path) and inputs.reads(path)),
            None,
        )
        path = path or self._altered
        return path and f"edits {path}"

    def fixed(self, green: Outcome) -> Comparison:
        """The good news about a green check, if a stored result of the base has it."""
        runner = self.candidate
        if not self.whole or (
            self.files is None and any(map(runner.inputs.is_config, self.base.change.paths))
        ):
            return Comparison()
        same = replace(runner, base=self.base)
        stored = (
            results.load(same)
            if self.files is None
            else results.on_files(same, self._old_files, only_stored=True)
        )
        return self._compare(green, stored) if stored and stored.findings else Comparison()

    def from_storage(self, outcome: Outcome) -> Comparison | None:
        """The comparison, if it needs no run."""
        runner = self.runner
        if runner and self._runs_on_files:
            return self._from_stored_files(outcome, runner)
        stored = runner and self._stored(runner, outcome)
        return self._compare_with_guard(outcome, stored, runner) if runner and stored else None

    def _stored(self, runner: CheckRunner, outcome: Outcome, argv: Argv | None = None) -> Outcome | None:
        """A stored result of the base that holds under today's conditions."""
        if is_service_down(outcome):  # It would be down for the base too.
            return None
        needs_own = self.altered_dependencies and argv is None
        stored = results.recorded_in_place(runner) if needs_own else results.load(runner, argv)
        # Tests depend on the date, on services and on variables.
        ages = runner.check.kind is Kind.TEST and not runner.check.cache
        return None if stored and ages and stored.finished_at * 1e9 < runner.context.began_ns else stored

    def prepare(self) -> None:
        """Have the base's result stored, unless the change alters the check or its dependencies."""
        if self._check != self.candidate.check or self._altered or not self.runner:
            return
        if self.files is not None:
            results.on_files(self.runner, self._old_files)
        elif not results.load(self.runner):
            self._run(self.runner, None)

    def recorded(self) -> Outcome | None:
        """Any stored result of the base's whole check, however old."""
        return (results.load(self.runner) or results.recorded_in_place(self.runner)) if self.runner else None

    def current(self, argv: Argv | None) -> Outcome:
        """What the base's check, or this narrower command, says under today's conditions."""
        assert self.runner
        stored = self._stored(self.runner, Outcome()) or self._stored(self.runner, Outcome(), argv)
        return stored or self._run(self.runner, argv)

    def _from_stored_files(self, outcome: Outcome, runner: CheckRunner) -> Comparison | None:
        """The red files' own old versions may excuse all, though the base's other files were never seen."""
        red = {self.base.lines.backward(finding.path) for finding in outcome.findings}
        for files in (self._old_files, [path for path in self._old_files if path in red]):
            stored = results.on_files(runner, files, only_stored=True)
            if stored and (comparison := self._compare_with_guard(outcome, stored, runner)).is_excused:
                return comparison
        return None

    def compare(self, outcome: Outcome, rerun: Callable[[Outcome], Outcome]) -> Comparison:
        """The state of each of the candidate's findings. `rerun` adds a run to the candidate's outcome."""
        comparison = self._compare_runs(outcome, rerun)
        if not (comparison.doubt and self.altered_dependencies and self._shared) or self._with_own:
            return comparison
        if dependencies.note_refusal(self._shared):
            return comparison
        if self.candidate.context.installs.is_possible and dependencies.can_install(self._shared):
            return replace(self, must_install=True).compare(outcome, rerun)
        return comparison

    def _compare_runs(self, outcome: Outcome, rerun: Callable[[Outcome], Outcome]) -> Comparison:
        runner = self.runner
        if runner is None:
            return self._compare(outcome, Outcome())
        if runner.binding.unavailable:
            return self._compare_with_guard(outcome, Outcome(trouble=runner.binding.unavailable), runner)
        if self._runs_on_files:
            base = results.on_files(runner, self._old_files) or Outcome()
            return self._compare_with_guard(outcome, self._with_doubts(base), runner)
        base, argv = self._outcome_of(runner, outcome)
        comparison = self._compare_with_guard(outcome, base, runner)
        # The candidate runs before and after the base, so that what changes with the time varies on its side too.
        for done in range(3):
            if done >= comparison.runs_wanted or base.doubt:
                break
            base = repeated(runner, base, argv) if done or base.cached else base
            outcome = rerun(outcome)
            comparison = self._compare_with_guard(outcome, base, runner)
        return comparison

    def _outcome_of(self, runner: CheckRunner, outcome: Outcome) -> tuple[Outcome, Argv | None]:
        """The base's outcome, and the narrower command that gave it, if one did."""
        if stored := self._stored(runner, outcome):
            return stored, None
        if argv := self._selection(runner, outcome):
            stored = self._stored(runner, outcome, argv)
            base = self._with_doubts(stored) if stored else self._run(runner, argv)
            comparison = self._compare(outcome, base)
            # A test that fails alone on the base may have passed there after another, which the change broke.
            whole = results.load(runner)
            failed_in_whole = {(each.path, each.test) for each in whole.findings} if whole else set()
            is_confirmed = all((each.path, each.test) in failed_in_whole for each in base.findings)
            if base.readable and (is_confirmed or base.doubt or self._blames(comparison)):
                return base, argv
        return self._run(runner, None), None

    @staticmethod
    def _blames(comparison: Comparison) -> bool:
        return bool(comparison.errors(State.NEW)) and not comparison.runs_wanted

    def _selection(self, runner: CheckRunner, outcome: Outcome) -> Argv | None:
        """A command for the candidate's failing tests, as the base names them."""
        lines = self.base.lines
        if self.former or not (outcome.fail_alone and all(finding.path for finding in outcome.findings)):
            return None
        # A failing test on added lines may have come from another file, which only the whole run would show.
        if any(map(lines.is_on_changed_line, outcome.findings)):
            return None
        old = tuple(replace(finding, path=lines.backward(finding.path)) for finding in outcome.findings)
        return selection_of(runner, Outcome(old))

    def _run(self, runner: CheckRunner, argv: Argv | None) -> Outcome:
        base = retry(runner, runner.run(argv), argv)
        if base.readable or argv is None:
            results.store(runner, base, argv)
        return self._with_doubts(base)

    def _with_doubts(self, base: Outcome) -> Outcome:
        if base.doubt or base.in_place or base.green:
            return base
        if path := self.altered_dependencies:
            doubt = f"the change alters dependencies in {path}, and only the new ones are installed"
            return replace(base, doubt=doubt, remedy=self._install_remedy())
        return base

    def _install_remedy(self) -> str | None:
        if isinstance(self._with_own, str):
            return self._with_own[:1].upper() + self._with_own[1:]
        if self._shared and dependencies.can_install(self._shared):
            return dependencies.ALLOW_INSTALL.format(dependencies.name_of(self._shared))
        return None

    def _compare_with_guard(self, outcome: Outcome, base: Outcome, runner: CheckRunner) -> Comparison:
        """A base that may have seen the candidate's code, or that lacked one of its own files, excuses nothing."""
        comparison = self._compare(outcome, base)
        if not base.in_place and comparison.errors(State.KNOWN):
            if path := uncopied.needed_by(runner, base):
                doubt = (
                    f"it may need the git-ignored {path}, which is not copied for the run without your change"
                )
                comparison = self._compare(outcome, replace(base, doubt=doubt))
            elif path := self._generated_input(runner):
                # What the base has both with and without the generated files does not come from them.
                bare = replace(runner, without_generated_since_ns=self.base.began_ns())
                on_files = results.on_files(bare, self._old_files) if self._runs_on_files else None
                second = self._compare(
                    outcome, on_files or self._stored(bare, outcome) or self._run(bare, None)
                )
                why = f"without your change it fails only with the git-ignored {path}, which may hold the change"
                comparison = confirmed_by(comparison, second, f"{why}. {RECORD_A_BASELINE}")
        if comparison.doubt and not base.in_place and (record := results.recorded_in_place(runner)):
            return self._compare(outcome, record)
        return comparison

    def _generated_input(self, runner: CheckRunner) -> str | None:
        since = self.base.began_ns()
        return next(
            (each.path for each in results.ignored_inputs(runner) if each.is_generated_since(since)), None
        )

    def _compare(self, outcome: Outcome, base: Outcome) -> Comparison:
        binding, lines = self.candidate.binding, self.base.lines
        if self.files is not None and not self._runs_on_files:
            base = base.about(self._old_files)
        if binding.tool and binding.tool.reformat and outcome.findings:
            from greengate.baseline import reformat

            root = self.candidate.context.repository.root
            chosen = reformat.files_to_look_into(outcome, lines.is_edited)
            outcome = reformat.by_line(
                outcome, binding, lines.change.candidate, root, lambda path: path, chosen
            )
            base = reformat.by_line(base, binding, lines.change.base, root, lines.forward, chosen)
        return compare(outcome, base, lines, binding.tool, whole=self.whole)
