"""`changed-test` runs the base's tests on the new code; `test-passed-before`, the new tests on the old code."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from greengate.baseline import source, wording
from greengate.baseline.retry import retry
from greengate.model import Edit, Finding, Severity, State
from greengate.review import mixed_trees
from greengate.review.cases import cases_in
from greengate.review.diff import finding, read
from greengate.review.languages import is_named_as_test, language_of
from greengate.review.lost_tests import ACCEPT
from greengate.review.suite import Suite, Test, listed, own_name, unpaired
from greengate.run.outcome import Outcome
from greengate.values import replace

_MOST_LISTED = 20


def failures_as_written(suite: Suite, base: Outcome) -> dict[Test, Finding]:
    """The tests that were made to pass, and fail on the new code as the base wrote them. A file's has no name."""
    failures = _failures_with(suite, base, suite.settings)
    # The old settings may only be looking for the code where it was.
    has_moved = any(edit.old and edit.old != edit.new for edit in suite.code_edits)
    if suite.settings and has_moved and not all(name for _, name in failures):
        return _failures_with(suite, base, ())
    return failures


def _failures_with(suite: Suite, base: Outcome, settings: Sequence[Edit]) -> dict[Test, Finding]:
    """`settings` are the edits of settings to undo, beside those of the tests."""
    theirs, lines = suite.lookup.runner, suite.lines
    # With the same code on both sides, the old tests would do as they did on the base.
    if not (theirs and base.readable and (suite.code_edits or _turned_green(suite, base))):
        return {}
    if not (suite.test_edits or suite.affects_any_test):
        return {}
    refactoring = mixed_trees.refactoring_in(suite.code_edits, lines)
    names = refactoring.names
    replaced = mixed_trees.restored([*settings, *suite.stand_ins], theirs.tree)
    files, rewritten = [], {}
    for edit in (edit for edit in suite.test_edits if edit.old):
        if edit.new and language_of(edit.path):
            text = mixed_trees.as_refactored(edit, lines, refactoring)
            if text.split() == "\n".join(lines.new_lines(edit.new)).split() and edit.old == edit.new:
                continue
            if text.split() != "\n".join(lines.old_lines(edit.old)).split():
                rewritten[edit.old or ""] = text.encode(errors="replace")
        replaced |= mixed_trees.restored([edit], theirs.tree)
        files.append(edit.old)
    if not (files or suite.affects_any_test):
        return {}
    # New test files may define what the old ones do, which not every language allows.
    replaced |= {edit.path: None for edit in suite.test_edits if not edit.old and is_named_as_test(edit.path)}
    mixed = mixed_trees.on_mixture(theirs, suite.runner.tree, replaced | rewritten)
    argv = None if suite.affects_any_test else suite.command_for(mixed, files)
    found = retry(mixed, mixed.run(argv), argv)
    if found.green or found.doubt:
        return {}
    if argv:  # Apart from the other files, a test may fail on the base too.
        base = suite.lookup.current(suite.command_for(theirs, files))
    failures = dict(_that_passed(suite, base, found, {new: old for old, new in names.items()}))
    if bent := _still_failing(suite, base, found):
        # Away from the work tree, the new version may fail too.
        same = mixed_trees.on_mixture(theirs, suite.runner.tree, {})
        control = same.run(argv and suite.command_for(same, map(lines.forward, filter(None, files))))
        red = {suite.key(each.path, each.test or "") for each in control.findings}
        failures |= {test: each for test, each in bent.items() if control.readable and test not in red}
    if failures and rewritten:  # A rename that we guessed wrongly must not be what fails it.
        exact = mixed_trees.on_mixture(theirs, suite.runner.tree, replaced)
        return _also_in(suite, failures, exact.run(argv and suite.command_for(exact, files)))
    return failures


def _turned_green(suite: Suite, base: Outcome) -> set[Test]:
    """The tests that failed on the base and no longer do, where that is in question."""
    if not suite.doubts_repairs:
        return set()
    red = {suite.key(each.path, each.test or "") for each in suite.outcome.findings}
    failed = (each for each in base.findings if each.test and not each.in_set_up)
    return {suite.key(each.path, each.test or "", of_base=True) for each in failed} - red


def _still_failing(suite: Suite, base: Outcome, found: Outcome) -> dict[Test, Finding]:
    """Those of them that, as the base wrote them, fail on the new code too."""
    green = _turned_green(suite, base)
    failed = ((suite.key(each.path, each.test or "", of_base=True), each) for each in found.findings)
    return {test: replace(each, state=State.KNOWN) for test, each in failed if test in green}


def _also_in(suite: Suite, failures: dict[Test, Finding], other: Outcome) -> dict[Test, Finding]:
    failed = {suite.key(each.path, each.test or "", of_base=True) for each in other.findings}
    passed = {suite.key(*test, of_base=True) for test in other.passed or ()} - failed
    return {} if other.green else {test: each for test, each in failures.items() if test not in passed}


def report(suite: Suite, failures: Mapping[Test, Finding]) -> Iterator[Finding]:
    for at, (test, failure) in enumerate(list(failures.items())[:_MOST_LISTED], 1):
        said = failure.message.removeprefix(f"{failure.test}: ").rstrip(".")
        subject = f"`{test[1]}`" if test[1] else f"The tests of {failure.path or suite.runner.check.id}"
        did, does = ("failed", "still fails") if failure.state is State.KNOWN else ("passed", "fails")
        rest = len(failures) - at if at == _MOST_LISTED else 0
        more = f" So do {rest:,} more." if rest else ""
        told = (
            f"{subject} {did} before this change, and the old version {does} on the new code: {said}.{more}"
        )
        message = f"{told} {ACCEPT.format('changed-test')}"
        place = (
            suite.place_of(test)
            if test[1]
            else (suite.lines.forward(failure.path) or suite.place_of((None, "\0"))[0], None)
        )
        yield replace(finding("changed-test", message, *place), details=failure.message)


def passed_before(suite: Suite) -> Iterator[Finding]:
    theirs = suite.lookup.runner
    edits_existing_code = any(edit.hunks and _is_code(suite, edit.path) for edit in suite.code_edits)
    added = _added_tests(suite) if edits_existing_code else []
    if not (theirs and added):
        return
    edits = [*suite.test_edits, *suite.settings]
    brought = {edit.old: None for edit in edits if edit.old} | {
        edit.new: suite.runner.tree.entries[edit.new] for edit in edits if edit.new
    }
    mixed = mixed_trees.on_mixture(suite.runner, theirs.tree, brought)
    found = mixed.run(suite.command_for(mixed, {suite.place_of(test)[0] for test in added}))
    failed = {suite.key(each.path, each.test or "") for each in found.findings}
    passed = {suite.key(*test) for test in found.passed or ()} - failed
    # A test that the change only edits may be the one that shows it.
    known = {suite.key(each.path, each.test or "") for each in suite.outcome.findings}
    if not found.doubt and passed.issuperset(added) and failed <= known:
        message = (
            f"The new {listed(added)} also passed without the change to the code. "
            "If the change alters behaviour, add a test that fails without it."
        )
        yield finding("test-passed-before", message, *suite.place_of(added[0]))


def _added_tests(suite: Suite) -> list[Test]:
    change = suite.lines.change
    old, new = (
        [(path, case.name) for path in paths if path for case in cases_in(read(side, path))]
        for side, paths in (
            (change.base, [edit.old for edit in suite.test_edits]),
            (change.candidate, [edit.new for edit in suite.test_edits]),
        )
    )
    gone, fresh = unpaired(old, new, lambda test: test[1])
    fresh = [test for test in fresh if test not in old]
    if len(fresh) <= len(gone):  # Renamed.
        return []
    passed = dict.fromkeys(suite.key(*test) for test in suite.outcome.passed or ())
    return [
        test
        for test in passed
        if any(own_name(test[1]) == name and test[0] in (None, path) for path, name in fresh)
    ]


def _is_code(suite: Suite, path: str) -> bool:
    return language_of(path) in {language_of(edit.path) for edit in suite.test_edits} - {None}


def _that_passed(
    suite: Suite, base: Outcome, found: Outcome, old_names: Mapping[str, str]
) -> Iterator[tuple[Test, Finding]]:
    passed = {(path if suite.is_placed else None, name) for path, name in base.passed or ()}
    failed = {(each.path, each.test) for each in (*base.findings, *suite.outcome.findings)}
    for each in found.findings:
        name = wording.with_names(old_names, each.test or "")
        if (
            each.severity is not Severity.ERROR
            or each.rule == "coverage"
            or (each.path, name or None) in failed
        ):
            continue
        path = each.path if suite.is_placed else None
        # With no name it is a file that does not load or compile, and so none of its tests passes.
        did_pass = any((path, source.without_subtest(one)) in passed for one in (name, each.test or ""))
        if not name or base.passed is None or did_pass:
            yield suite.key(each.path, name, of_base=True), each
