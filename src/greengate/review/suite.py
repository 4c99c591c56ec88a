"""One check's tests on the two sides of a change: which files are theirs, and which tests ran."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from greengate import paths
from greengate.baseline import source
from greengate.baseline.lines import LineMap
from greengate.baseline.lookup import BaselineLookup
from greengate.baseline.retry import selection_of
from greengate.baseline.runner import CheckRunner
from greengate.model import Edit, Finding
from greengate.review import mixed_trees
from greengate.review.cases import cases_in
from greengate.review.diff import read
from greengate.review.languages import is_named_as_test, is_test, language_of, name_of
from greengate.run.outcome import Outcome
from greengate.text import plural, some_of
from greengate.tools.tool import Argv
from greengate.values import frozen

#: A test's file, where its runner names one, and its name without the row of a table.
Test = tuple[str | None, str]


@frozen
class Suite:
    runner: CheckRunner
    #: The candidate's, in which nothing new failed.
    outcome: Outcome
    is_whole: bool
    #: Whether a failing test that passes once it is edited counts as changed. An agent may be asked to mend the code.
    doubts_repairs: bool = False

    @property
    def lines(self) -> LineMap:
        return self.runner.context.bases[0].lines

    @cached_property
    def lookup(self) -> BaselineLookup:
        return BaselineLookup(self.runner, self.runner.context.bases[0], None, whole=self.is_whole)

    @cached_property
    def _edits(self) -> list[Edit]:
        reads = self.runner.inputs.is_started_by
        return [edit for edit in self.lines.change.edits if reads(edit.path) or reads(edit.old or edit.path)]

    @cached_property
    def settings(self) -> list[Edit]:
        return [edit for edit in self._edits if mixed_trees.changes_settings(self.runner, edit)]

    @cached_property
    def test_edits(self) -> list[Edit]:
        """The edits of tests, of their helpers and data, and of snapshots."""
        return [
            edit
            for edit in self._edits
            if edit.regular
            and edit not in self.settings
            and any(map(_belongs_to_tests, (edit.old, edit.new)))
        ]

    @cached_property
    def code_edits(self) -> list[Edit]:
        theirs = {*self.settings, *self.test_edits}
        return [edit for edit in self._edits if edit not in theirs]

    @cached_property
    def stand_ins(self) -> list[Edit]:
        """New files among the tests with the name of an edited one, which may be loaded in its place."""
        edited = {name_of(edit.path) for edit in self.code_edits if edit.old and language_of(edit.path)}
        edited -= {"__init__.py"}
        return [edit for edit in self.test_edits if not edit.old and name_of(edit.path) in edited]

    @cached_property
    def affects_any_test(self) -> bool:
        """Whether the change edits what all the tests share: their settings, their command, a helper or data."""
        helpers = (edit.old and not is_named_as_test(edit.old) for edit in self.test_edits)
        if self.settings or self.stand_ins or any(helpers):
            return True
        may_alter_command = any(
            edit.old and not self.runner.inputs.is_checked(edit.old) for edit in self.code_edits
        )
        theirs = self.lookup.runner if may_alter_command else None
        return bool(
            theirs
            and (theirs.check.argv, theirs.check.env) != (self.runner.check.argv, self.runner.check.env)
        )

    def command_for(self, runner: CheckRunner, files: Iterable[str | None]) -> Argv | None:
        """One that runs the tests of these files; None runs all."""
        cases = {path: cases_in(read(runner.tree, path)) for path in files if path}
        found = tuple(Finding("", "", "", path, test=own[0].name) for path, own in cases.items() if own)
        argv = selection_of(runner, Outcome(found)) if cases and len(found) == len(cases) else None
        # Some runners select by a test's full name, which its source does not give.
        return None if argv and any(each.test in argv for each in found) else argv

    @cached_property
    def is_placed(self) -> bool:
        return any(path for path, _ in self.outcome.passed or ())

    def key(self, path: str | None, name: str, *, of_base: bool = False) -> Test:
        place = self.lines.forward(path) if of_base else path
        return place if self.is_placed else None, without_row(source.without_subtest(name))

    def ran(self, outcome: Outcome, *, of_base: bool = False) -> Counter[Test]:
        """How many rows of each test ran, whether they passed or failed. Files have the candidate's names."""
        failed = {
            (each.path, source.without_subtest(each.test))
            for each in (*outcome.findings, *outcome.flaky)
            if each.test and not each.in_set_up
        }
        return Counter(
            self.key(path, name, of_base=of_base)
            for path, name in (*(outcome.passed or ()), *sorted(failed, key=str))
        )

    def is_in_an_edited_file(self, test: Test) -> bool:
        if test[0]:
            return any(edit.path == test[0] for edit in self.test_edits)
        return any(_line_of(own_name(test[1]), text) for text in self._edited_texts)

    @cached_property
    def _edited_texts(self) -> list[list[str]]:
        return [
            read(side)
            for edit in self.test_edits
            for read, side in ((self.lines.old_lines, edit.old), (self.lines.new_lines, edit.new))
        ]

    def place_of(self, test: Test) -> tuple[str, int | None]:
        """Where it is, or where its file is; for a test with no file, the first edit that may be the cause."""
        files = [test[0]] if test[0] else [edit.path for edit in (*self.test_edits, *self.code_edits)]
        for path in files:
            if line := _line_of(own_name(test[1]), self.lines.new_lines(path)):
                return path, line
        return test[0] or (*self.settings, *self.test_edits, *self.code_edits, *self.lines.change.edits)[
            0
        ].path, None


def without_row(name: str) -> str:
    """`test_it[3]`, `It(n: 3)` and `TestIt/small` are rows of one test. A title is left whole."""
    row = re.match(r"([\w.:]+)(?:\[.*\]|\(.*\)|/\S*)$", name, re.DOTALL)
    return row[1] if row else name


def own_name(name: str) -> str:
    """As its source spells it, without the classes and blocks around it."""
    own = source.suites_and_name(name)[1]
    return own if " " in own else own.rpartition(".")[2]


def unpaired(
    gone: Iterable[Test], fresh: Iterable[Test], key: Callable[[Test], object]
) -> tuple[list[Test], list[Test]]:
    """What is left of each, once those with the same key are paired one to one."""
    waiting: dict[object, list[Test]] = {}
    for test in fresh:
        waiting.setdefault(key(test), []).append(test)
    left = [test for test in gone if not (waiting.get(key(test)) and waiting[key(test)].pop())]
    return left, [test for tests in waiting.values() for test in tests]


def listed(tests: Sequence[Test]) -> str:
    names = some_of([f"`{name}`" for _, name in tests], 5)
    return names if len(tests) == 1 else f"{plural(len(tests), 'test')} ({names})"


def _line_of(name: str, lines: Sequence[str]) -> int | None:
    spelt = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return next((at for at, text in enumerate(lines, 1) if name in text and spelt.search(text)), None)


def _belongs_to_tests(path: str | None) -> bool:
    return bool(path and (is_test(path) or paths.is_fixture(path) or path.endswith((".snap", ".golden"))))
