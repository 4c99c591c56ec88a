"""What running one check's tests on both trees says of the change's own tests."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from greengate.model import Finding
from greengate.review import changed_tests, lost_tests
from greengate.review.suite import Suite


def of_tests(suite: Suite, rules: Collection[str], reviewed: list[Finding]) -> Iterator[Finding]:
    """One cause is one finding: a test that is lost, skipped or deleted is not also reported as changed."""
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
