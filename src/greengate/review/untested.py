"""`untested-change`: the changed lines that no test ran."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from greengate import globs, paths
from greengate.baseline.context import RunContext
from greengate.model import Change, Counts, Finding, Kind
from greengate.review.diff import finding
from greengate.review.languages import is_test, language_of
from greengate.run.inputs import Inputs
from greengate.text import lines_of
from greengate.tools import registry
from greengate.tools.instrumenting import Coverage
from greengate.values import replace

_NOT_TESTED = paths.VENDORED_FOLDERS | paths.DEPENDENCY_FOLDERS | {"docs", "doc", "examples", "benchmarks"}
#: A blank line, a comment, or one that only closes a block.
_NO_CODE = r"\s*+(?:[\])};,]*+\s*+(?:$|//|#(?:\s|$))|/\*|\*(?:[\s/]|$))"


def changed_code(change: Change) -> Mapping[str, frozenset[int]]:
    """The changed lines that tests are meant to run, by file."""
    is_setting = globs.named((".*", "*.config.*", *registry.listed("not tested")))
    found: dict[str, frozenset[int]] = {}
    for edit in change.edits:
        path = edit.new
        if not (path and edit.regular and language_of(path)) or is_test(path) or is_setting(path):
            continue
        if not (paths.is_fixture(path) or paths.is_in(path, _NOT_TESTED)):
            text = lines_of(change.candidate.read(path))
            added = (
                (line for hunk in edit.hunks for line in hunk.new) if edit.old else range(1, len(text) + 1)
            )
            lines = frozenset(
                each for each in added if each <= len(text) and not re.match(_NO_CODE, text[each - 1])
            )
            found |= {path: lines} if lines else {}
    return found


def measured(context: RunContext) -> Coverage:
    """Each changed line of code, with whether a test ran it. A line of which that is not known is left out."""
    reports = {
        runner.check.id: (runner.check, outcome.coverage)
        for runner, outcome, _ in context.finished
        if outcome.coverage and not (outcome.cached or outcome.stopped)
    }
    found = {}
    for path, changed in context.lines_to_measure().items() if reports else ():
        own = {name: (check, report[path]) for name, (check, report) in reports.items() if path in report}
        lines: dict[int, bool] = {}
        for _, report in own.values():
            lines |= {line: lines.get(line, False) or report[line] for line in changed if line in report}
        ecosystems = {None, *(check.ecosystem for check, _ in own.values())}
        may_run_elsewhere = not all(lines.values()) and any(
            check.kind is Kind.TEST
            and check.id not in own
            and check.ecosystem in ecosystems
            and Inputs(check, context.profile).is_started_by(path)
            for check in context.profile.checks
        )
        if (
            lines
            and not may_run_elsewhere
            and not context.is_dropped(Finding("review", "untested-change", "", path))
        ):
            found[path] = lines
    return found


def figure(coverage: Coverage) -> Counts | None:
    lines = [ran for each in coverage.values() for ran in each.values()]
    return Counts(sum(lines), len(lines)) if lines else None


def untested(coverage: Coverage, change: Change) -> Iterator[Finding]:
    """One finding for each run of lines. Only blank lines, comments and brackets may lie within one."""
    for path, lines in coverage.items():
        text = lines_of(change.candidate.read(path)) if not all(lines.values()) else []
        code = (at for at, line in enumerate(text, 1) if at in lines or not re.match(_NO_CODE, line))
        for ran, group in groupby(code, key=lambda at: lines.get(at, True)):
            if not ran:
                first, *rest = group
                subject = f"lines {first} to {rest[-1]}" if rest else f"line {first}"
                found = finding(
                    "untested-change", f"No test ran {subject}, which this change edits.", path, first
                )
                yield replace(found, end_line=rest[-1] if rest else None)
