"""Asking one base what it already had: from a stored result where one serves, else in a mirror."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from greengate import globs
from greengate.baseline.compare import RECORD_A_BASELINE, Comparison, compare, confirmed_by
from greengate.baseline.lines import LineMap
from greengate.baseline.retry import retry
from greengate.baseline.side import Side
from greengate.model import Change, Check, Finding, Profile, Revision, State
from greengate.run import narrow
from greengate.run.bind import bind
from greengate.run.outcome import Outcome
from greengate.run.reach import Reach
from greengate.tools.reading import Reading
from greengate.values import frozen

_SERVICE_DOWN = (
    r"(?i)connection ?refused|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|could not connect to|can't connect to"
    r"|name or service not known|failure in name resolution|cannot connect to the docker daemon"
)


@frozen
class Base:
    revision: Revision
    change: Change
    #: The base's own checks, whose commands the change may have altered. Asked only for a red check.
    profile: Callable[[], Profile]
    #: When the change began. What was generated earlier holds none of it.
    began_ns: Callable[[], int]
    slot: str

    @cached_property
    def lines(self) -> LineMap:
        return LineMap(self.change)


def is_service_down(outcome: Outcome) -> bool:
    said = (outcome.opaque or "", *(finding.message for finding in outcome.findings if finding.test))
    return any(re.search(_SERVICE_DOWN, text) for text in said)


@frozen
class Inquiry:
    """One check's questions to one base."""

    candidate: Side
    base: Base
    #: The files that the candidate's run was narrowed to.
    files: Sequence[str] | None
    #: False if it ran only the related tests.
    whole: bool
    #: Another project's check to ask, in place of the candidate's own.
    former: Check | None = None

    def of_former_projects(self, findings: Sequence[Finding]) -> list[Inquiry]:
        """For the findings in files that were moved here, the same tool's checks where those files were."""
        check = self.candidate.binding.check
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
        check = self.candidate.binding.check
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
    def _side(self) -> Side | None:
        if self._check is None:
            return None
        side = self.candidate
        binding, reach = side.binding, side.reach
        if self._check != binding.check:
            binding = bind(self._check, self.base.profile(), side.bench.repository.root)
            reach = Reach(self._check, self.base.profile())
        tree = side.bench.repository.tree(self.base.revision.tree)
        return Side(side.bench, binding, reach, tree, self.base.slot, side.prerequisites)

    @cached_property
    def _old_files(self) -> list[str]:
        """The base's files that the narrowed ones came from, and the deleted ones that code may have left."""
        binding, reach = self.candidate.binding, self.candidate.reach
        deleted = (edit.path for edit in self.base.change.edits if edit.new is None and edit.regular)
        named = filter(None, map(self.base.lines.backward, self.files or ()))
        return [*named, *narrow.among_targets(binding.check, binding.tool, reach, deleted)]

    @property
    def _runs_on_files(self) -> bool:
        """Whether the base is narrowed as the candidate was. Its own command may cover other files."""
        return self.files is not None and self._check == self.candidate.binding.check

    @cached_property
    def altered_dependencies(self) -> str | None:
        """The file through which the change alters what is installed, which a mirror would share."""
        from greengate.baseline import audit

        binding = self.candidate.binding
        shared = [each for each in binding.ecosystems if not each.resolves_per_tree]
        if binding.check.per_file:
            return None
        return audit.altered_dependencies(shared, self.candidate.reach, self.base.change)

    @property
    def tightened_by(self) -> str | None:
        """What in the change may have made the check stricter."""
        if self._check is None:
            return "adds this check"
        if self._check.argv != self.candidate.binding.check.argv:
            return "alters this check's command"
        reach = self.candidate.reach
        path = next(
            (path for path in self.base.change.paths if reach.is_rule_file(path) and reach.reads(path)), None
        )
        return path and f"edits {path}"

    def fixed(self, green: Outcome) -> Comparison:
        """The good news about a green check, if a stored result of the base has it."""
        side = self.candidate
        if not self.whole or (self.files is None and any(map(side.reach.is_config, self.base.change.paths))):
            return Comparison()
        tree = side.bench.repository.tree(self.base.revision.tree)
        same = Side(side.bench, side.binding, side.reach, tree, self.base.slot, side.prerequisites)
        stored = same.stored() if self.files is None else same.on_files(self._old_files, only_stored=True)
        return self._compare(green, stored) if stored and stored.findings else Comparison()

    def from_storage(self, outcome: Outcome) -> Comparison | None:
        """The comparison, if it needs no run."""
        side = self._side
        # A service that is down today would be down for the base too.
        if side is None or is_service_down(outcome):
            return None
        if self._runs_on_files:
            return self._from_stored_files(outcome, side)
        stored = side.recorded_in_place() if self.altered_dependencies else side.stored()
        return self._weighed(outcome, stored, side) if stored else None

    def _from_stored_files(self, outcome: Outcome, side: Side) -> Comparison | None:
        """The red files' own old versions may excuse all, though the base's other files were never seen."""
        red = {self.base.lines.backward(finding.path) for finding in outcome.findings}
        for files in (self._old_files, [path for path in self._old_files if path in red]):
            stored = side.on_files(files, only_stored=True)
            if stored and (comparison := self._weighed(outcome, stored, side)).is_excused:
                return comparison
        return None

    def ask(self, outcome: Outcome, *, fail_alone: bool) -> Comparison:
        side = self._side
        if side is None:
            return self._compare(outcome, Outcome(Reading()))
        if side.binding.unavailable:
            return self._compare(outcome, Outcome(Reading(trouble=side.binding.unavailable)))
        return self.from_storage(outcome) or self._weighed(
            outcome, self._run(side, outcome, fail_alone), side
        )

    def _weighed(self, outcome: Outcome, base: Outcome, side: Side) -> Comparison:
        """The comparison, after the guard: a base that may have seen the candidate's code excuses nothing."""
        comparison = self._compare(outcome, base)
        if not base.in_place and comparison.errors(State.KNOWN) and (suspect := self._suspect_input(side)):
            # What the base has both with and without the generated files does not come from them.
            bare = replace(side, slot=f"{side.slot}-bare", without_inputs_since_ns=self.base.began_ns())
            second = self._compare(outcome, bare.stored() or self._run(bare, outcome, fail_alone=False))
            why = f"the base fails too, but only with the git-ignored {suspect}, which may be made from the change"
            comparison = confirmed_by(comparison, second, f"{why}. {RECORD_A_BASELINE}")
        if comparison.doubt and not base.in_place and (record := side.recorded_in_place()):
            return self._compare(outcome, record)
        return comparison

    def _suspect_input(self, side: Side) -> str | None:
        remade = [folder for each in side.prerequisites for folder in each.outputs]
        for each in side.ignored_inputs:
            copied = not any(globs.is_under(each.path, folder) for folder in remade)
            if copied and each.derived and each.is_derived_since(self.base.began_ns()):
                return each.path
        return None

    def _run(self, side: Side, outcome: Outcome, fail_alone: bool) -> Outcome:
        if self._runs_on_files:
            base = side.on_files(self._old_files) or Outcome(Reading())
        else:
            base = (self._run_failing_tests(side, outcome) if fail_alone else None) or self._run_whole(side)
        if self.altered_dependencies:
            why = f"the change alters dependencies in {self.altered_dependencies}, and the base ran on the new ones"
            base = replace(base, doubt=base.doubt or why)
        return base

    def _run_whole(self, side: Side) -> Outcome:
        base = retry(side, side.run(), None).outcome
        side.store(base)
        return base

    def _run_failing_tests(self, side: Side, outcome: Outcome) -> Outcome | None:
        check, tool, lines = side.binding.check, side.binding.tool, self.base.lines
        if not (tool and tool.select) or not all(finding.path for finding in outcome.findings):
            return None
        old = [replace(finding, path=lines.backward(finding.path)) for finding in outcome.findings]
        # A failing test on added lines may have come from another file, which only the whole run would show.
        if any(map(lines.is_on_changed_line, outcome.findings)):
            return None
        argv = tool.select(check.argv, check.dir, old)
        if not argv:
            return None
        base = (None if is_service_down(outcome) else side.stored(argv)) or retry(
            side, side.run(argv), argv
        ).outcome
        if not base.readable:
            return None
        side.store(base, argv)
        return base

    def _compare(self, outcome: Outcome, base: Outcome) -> Comparison:
        binding, lines = self.candidate.binding, self.base.lines
        if self.files is not None and not self._runs_on_files:
            base = base.about(self._old_files)
        if binding.tool and binding.tool.reformat and outcome.findings:
            from greengate.baseline import reformat

            root = self.candidate.bench.repository.root
            chosen = reformat.files_to_look_into(outcome, lines.is_edited)
            outcome = reformat.by_line(
                outcome, binding, lines.change.candidate, root, lambda path: path, chosen
            )
            base = reformat.by_line(base, binding, lines.change.base, root, lines.forward, chosen)
        return compare(outcome, base, lines, binding.tool, whole=self.whole)
