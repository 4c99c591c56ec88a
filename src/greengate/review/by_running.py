"""What running one check's tests on both trees says of the change's own tests."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from greengate import globs
from greengate.baseline.runner import CheckRunner
from greengate.model import Finding, Severity
from greengate.review import changed_tests, lost_tests
from greengate.review.diff import finding
from greengate.review.suite import Suite
from greengate.values import replace

_RULES = ("lost-test", "changed-test", "test-passed-before")


def of_tests(ran: Suite, rules: Mapping[str, Severity], reviewed: list[Finding]) -> Iterator[Finding]:
    """One cause is one finding: a test that is lost, skipped or deleted is not also reported as changed."""
    suite = _widened(ran, rules) if any(rule in rules for rule in _RULES) else None
    if suite is None:
        return
    asked = lost_tests.base_outcome(suite) if "lost-test" in rules or "changed-test" in rules else None
    if asked:
        base, is_whole = asked
        failures = changed_tests.failures_as_written(suite, base) if "changed-test" in rules else {}
        lost = {}
        if suite.outcome.passed is not None:
            lost = lost_tests.lost_tests(suite, base, is_whole)
            reported = list(lost_tests.report(suite, lost, failures, reviewed))
            lost = lost if "lost-test" in rules or not reported else {}
            yield from reported
        elif is_whole and suite.is_whole:
            yield from lost_tests.fewer_tests(suite, base, reviewed)
        # A file that was deleted whole does not load on the new code either.
        gone = {(path, "") for path, _ in lost if path not in suite.runner.tree.paths}
        yield from changed_tests.report(
            suite, {test: each for test, each in failures.items() if test not in {*lost, *gone}}
        )
    if "test-passed-before" in rules:
        yield from changed_tests.passed_before(suite)


def ignored_settings(runner: CheckRunner) -> Iterator[Finding]:
    """Settings that the task wrote where git ignores them act on both sides, so no comparison shows what they hide."""
    context = runner.context
    for file in context.ignored.files:
        is_new = file.stamp[1] >= context.began_ns and runner.inputs.is_rule_file(file.path)
        # A folder that git ignores whole holds a build, or another project.
        if is_new and any(globs.is_under(path, globs.parent(file.path)) for path in runner.tree.paths):
            message = f"{runner.check.id} takes settings from this file, which was just written and which git ignores."
            yield replace(finding("loosened-check", message, file.path), details="ignored")


def _widened(suite: Suite, rules: Mapping[str, Severity]) -> Suite | None:
    """The suite with every test in question: one that is missing from a part may only have been left out."""
    is_shard = suite.outcome.narrowed and suite.outcome.part
    if suite.is_whole or not (is_shard or suite.affects_any_test):
        return suite
    if is_shard and suite.affects_any_test and Severity.ERROR not in map(rules.get, _RULES):
        suite.runner.context.notes.append(
            f"This change edits what the tests of {suite.runner.check.id} share, and one shard cannot tell "
            'whether any was lost or changed. Run without `--shard`, or set `lost-test = "error"` under `[review]`.'
        )
        return None
    if not (suite.test_edits or suite.affects_any_test):
        return None
    edited = (edit.new for edit in suite.test_edits)
    argv = None if suite.affects_any_test else suite.command_for(suite.runner, edited)
    outcome = suite.runner.run(argv)
    return Suite(suite.runner, outcome, argv is None, suite.doubts_repairs) if outcome.readable else None
