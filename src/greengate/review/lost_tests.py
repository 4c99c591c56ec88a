"""`lost-test`: a test that ran on the base and no longer runs, whatever the cause."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from greengate.baseline import source
from greengate.model import Finding
from greengate.review.cases import cases_in
from greengate.review.diff import finding, read
from greengate.review.languages import is_test
from greengate.review.suite import Suite, Test, listed, own_name, unpaired, without_row
from greengate.run.outcome import Outcome
from greengate.text import plural
from greengate.values import replace

ACCEPT = "If that is meant, end the commit message with `Greengate-Accept: {0}`."
#: The rules that read the diff. Where one names the same cause, it wins.
_RELEASED = ("skipped-test", "focused-test", "deleted-test")
_KEYWORDS = ("def", "class", "from", "import", "func", "function", "type", "async", "return")


def base_outcome(suite: Suite) -> tuple[Outcome, bool] | None:
    """What the base ran, and whether that is all its tests. None if the change gives no reason to run them."""
    lookup, theirs = suite.lookup, suite.lookup.runner
    stored = lookup.recorded() if theirs else None
    if theirs is None or theirs.binding.unavailable:
        return None
    if stored and not _missing(suite, stored, suite.is_whole):
        return stored, True
    edited = [edit.old for edit in suite.test_edits if edit.old]
    if stored or suite.affects_any_test or _may_cause_a_skip(suite) or _may_have_ended_early(suite):
        return lookup.current(None), True
    argv = suite.command_for(theirs, edited) if edited else None
    return (lookup.current(argv), argv is None) if edited else None


def lost_tests(suite: Suite, base: Outcome, is_whole: bool) -> dict[Test, int]:
    """Each test that no longer runs, with how many of its rows are lost if the others still run."""
    if not base.readable or suite.outcome.stopped:
        return {}
    lost = _missing(suite, base, is_whole and suite.is_whole)
    return lost | dict.fromkeys(_shadowed(suite, base), 0)


def report(
    suite: Suite, lost: Mapping[Test, int], failures: Mapping[Test, Finding], reviewed: list[Finding]
) -> Iterator[Finding]:
    """One finding for each edited file, and one for the rest. A finding in `reviewed` takes its tests' failure."""
    by_cause: dict[str | None, list[Test]] = {}
    for test in lost:
        failure = failures.get(test)
        if (at := _reported_at(suite, test, reviewed)) is None:
            by_cause.setdefault(
                suite.place_of(test)[0] if suite.is_in_an_edited_file(test) else None, []
            ).append(test)
        elif failure and not reviewed[at].details:
            told = f"{reviewed[at].message} {_failure_of(failure)}"
            reviewed[at] = replace(reviewed[at], message=told, details=failure.message)
    for tests in by_cause.values():
        rows = sum(lost[test] for test in tests) if all(lost[test] for test in tests) else 0
        subject = f"{plural(rows, 'case')} of {listed(tests)}" if rows else listed(tests)
        failure = next((failures[test] for test in tests if test in failures), None)
        parts = (
            f"{subject} ran before this change, and did not run now.",
            _failure_of(failure) if failure else "",
        )
        message = " ".join(filter(None, (*parts, ACCEPT.format("lost-test"))))
        yield replace(
            finding("lost-test", message, *suite.place_of(tests[0])),
            details=failure.message if failure else "",
        )


def fewer_tests(suite: Suite, base: Outcome, reviewed: Sequence[Finding]) -> Iterator[Finding]:
    """For a runner that only counts its tests."""
    before, now = base.tests_run or 0, suite.outcome.tests_run
    if now is not None and now < before and not any(each.rule in _RELEASED for each in reviewed):
        message = f"{suite.runner.check.id} ran {plural(before, 'test')} before this change, and {now:,} now."
        yield finding("lost-test", f"{message} {ACCEPT.format('lost-test')}", *suite.place_of((None, "\0")))


def _missing(suite: Suite, base: Outcome, is_whole: bool) -> dict[Test, int]:
    if suite.outcome.passed is None:
        return {(None, ""): 0} if is_whole and (suite.outcome.tests_run or 0) < (base.tests_run or 0) else {}
    before, now = suite.ran(base, of_base=True), suite.ran(suite.outcome)
    skipped = set(map(without_row, suite.outcome.skipped))

    def was_due(test: Test) -> bool:
        return (is_whole or test[1] in skipped or suite.is_in_an_edited_file(test)) and test[
            0
        ] not in suite.outcome.unread

    gone = [test for test in before if test not in now and was_due(test)]
    fresh = [test for test in now if test not in before and (is_whole or suite.is_in_an_edited_file(test))]
    fresh = [test for test in fresh if test[1] not in suite.runner.tree.paths]  # A file that ran no test.
    gone, fresh = unpaired(gone, fresh, lambda test: own_name(test[1]))  # Moved, or in a renamed class.
    # A test whose name its file no longer spells was renamed, if another has come; or its name is computed.
    kept = [test for test in gone if test[1] in skipped or _is_still_defined(suite, test)]
    unspelt, fresh = unpaired((test for test in gone if test not in kept), fresh, lambda test: test[0])
    unspelt, _ = unpaired(unspelt, filter(suite.is_in_an_edited_file, fresh), lambda _test: None)
    rows = {
        test: count - now[test] for test, count in before.items() if 0 < now[test] < count and was_due(test)
    }
    # Rows may have moved to a new test.
    return dict.fromkeys((*kept, *unspelt), 0) | (
        {} if fresh and not skipped & {name for _, name in rows} else rows
    )


def _is_still_defined(suite: Suite, test: Test) -> bool:
    if not suite.is_in_an_edited_file(test):
        return suite.place_of(test)[1] is not None
    edited = (read(suite.runner.tree, edit.new) for edit in suite.test_edits if edit.new)
    return any(case.name == own_name(test[1]) and case.is_code for each in edited for case in cases_in(each))


def _shadowed(suite: Suite, base: Outcome) -> Iterator[Test]:
    """A second test of the same name takes the first one's place, and the runner lists the name as before."""
    before, now = suite.ran(base, of_base=True), suite.ran(suite.outcome)
    skipped = Counter(own_name(name) for name in set(map(without_row, suite.outcome.skipped)))
    for edit in (edit for edit in suite.test_edits if edit.old and edit.new):
        old, new = (
            Counter(case.name for case in cases_in(read(side, path or "")) if case.is_code)
            for side, path in ((suite.lines.change.base, edit.old), (suite.lines.change.candidate, edit.new))
        )
        for name in (name for name in old if old[name] < new[name]):
            own = [test for test in now if test[0] in (None, edit.new) and own_name(test[1]) == name]
            # Where each definition runs, as with titles, the rows of the name grow with them.
            grew = sum(now[test] for test in own) > sum(before[test] for test in own)
            if own and own[0] in before and not grew and len(own) + skipped[name] < new[name]:
                yield own[0]


def _may_have_ended_early(suite: Suite) -> bool:
    """`node --test` passes a file whose process exits with 0, and lists it if no test had been reported."""
    files = (
        name for path, name in suite.outcome.passed or () if not path and name in suite.runner.tree.paths
    )
    added = (
        suite.lines.new_lines(edit.new)[at - 1]
        for edit in suite.code_edits
        for hunk in edit.hunks
        for at in hunk.new
    )
    return any(cases_in(read(suite.runner.tree, path)) for path in files) or any(
        "process.exit(" in line for line in added
    )


def _may_cause_a_skip(suite: Suite) -> bool:
    """Whether the changed code skips tests itself, or is named where a test decides to skip."""
    if not suite.outcome.skipped:
        return False
    words: set[str] = set()
    for edit in suite.code_edits:
        text = suite.lines.new_lines(edit.new) if edit.hunks else []
        words.update(re.findall(r"(\w+)(?:/__init__)?\.py$", edit.path)[:1])  # As in `importorskip`.
        for at in (at for hunk in edit.hunks for at in hunk.new or (hunk.new.start,) if at <= len(text)):
            if re.search(r"(?i)\bskip(?:test|now|f)?\b", text[at - 1]):
                return True
            words.update(
                re.findall(r"^(?:export |const |var |let )*(\w+)", text[at - 1]),
                [source.definition_around(text, at)[0]],
            )
    names = "|".join(
        word for word in words if re.fullmatch(r"\w{3,}", word, re.ASCII) and word not in _KEYWORDS
    )
    found = (
        suite.runner.tree.search(
            f"[Ss]kip.*({names})|if .*({names}).*(:|\\{{)$", [suite.runner.check.dir], ()
        )
        if names
        else ()
    )
    return any(
        is_test(path) and "kip" in "".join(suite.lines.new_lines(path))
        for path in {path for path, _ in found}
    )


def _reported_at(suite: Suite, test: Test, reviewed: Sequence[Finding]) -> int | None:
    """The finding of the diff's review that names this loss's cause."""
    is_skipped = test[1] in map(without_row, suite.outcome.skipped)
    own = [at for at, each in enumerate(reviewed) if each.rule in _RELEASED]
    path, line = suite.place_of(test)

    def is_its_cause(each: Finding) -> bool:
        if each.rule == "deleted-test":
            named = f"`{own_name(test[1])}`" in each.message
            return named or (each.path == path and line is None)
        # A marker in a file with no tests of its own, such as shared fixtures, may skip any test.
        is_shared = not cases_in(read(suite.runner.tree, each.path or ""))
        return (each.path == path and (is_skipped or each.rule == "focused-test")) or (
            is_skipped and is_shared
        )

    causes = [at for at in own if is_its_cause(reviewed[at])]
    return min(causes, key=lambda at: abs((reviewed[at].line or 0) - (line or 0)), default=None)


def _failure_of(failure: Finding) -> str:
    return f"As it was written before, it fails on the new code: {failure.message.rstrip('.')}."
