"""`deleted-test`: a test that is gone, and was not moved, renamed or folded into another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from greengate.model import Finding
from greengate.review.cases import Case, cases_in
from greengate.review.diff import Diff, FileDiff, finding
from greengate.review.languages import is_named_as_test, name_of
from greengate.text import plural

#: What opens and closes a block comment or a long string.
_BLOCKS = (
    ("/*", "*/"),
    ("=begin", "=end"),
    ("{-", "-}"),
    ("(*", "*)"),
    ("--[[", "]]"),
    ('"""', '"""'),
    ("'''", "'''"),
)
_HELPERS = r"(?i)helper|util|support|common|setup|base"


def deleted_tests(diff: Diff) -> Iterator[Finding]:
    lost = {file: cases for file in diff.written if (cases := _lost_cases(file))}
    gone = _gone(diff, lost) if lost else set()
    for file in diff.written:
        cases = [case for case in lost.get(file, ()) if case in gone]
        if file.edit.new:
            for case in cases:
                message = f"The test `{case.name}` was removed."
                yield finding("deleted-test", message, file.path, file.line_for(case.line))
        elif cases:
            names = ", ".join(f"`{case.name}`" for case in cases[:3]) + ", \u2026" * (len(cases) > 3)
            message = f"This file was deleted, and {plural(len(cases), 'test')} with it: {names}."
            yield finding("deleted-test", message, file.path)
        elif file not in lost and _held_unread_tests(file, diff):
            yield finding("deleted-test", "This test file was deleted.", file.path)


def _lost_cases(file: FileDiff) -> list[Case]:
    before = cases_in(file.old)
    if not before:
        return []
    after = cases_in(file.new)
    if not _surplus(before, after, file.removed) and not _may_comment_out(file):
        return []
    return _surplus(_real(before), _real(after), file.removed)


def _may_comment_out(file: FileDiff) -> bool:
    """A block that one hunk opens and does not close can swallow a test without touching its lines."""
    for hunk in file.hunks:
        text = "\n".join(map(file.new.line, hunk.new))
        for opens, closes in _BLOCKS:
            unclosed = text.count(opens) % 2 if opens == closes else closes not in text.rpartition(opens)[2]
            if unclosed and re.search(rf"(?m)^[ \t]*+{re.escape(opens)}", text):
                return True
    return False


def _real(cases: list[Case]) -> list[Case]:
    return [case for case in cases if case.is_code]


def _surplus(cases: list[Case], others: list[Case], changed: dict[int, int]) -> list[Case]:
    """The cases that the other side has no namesake for. Among namesakes, those on changed lines."""
    spare = Counter(case.name for case in others)
    surplus = []
    for case in sorted(cases, key=lambda case: case.name_line in changed):
        spare[case.name] -= 1
        if spare[case.name] < 0:
            surplus.append(case)
    return surplus


def _gone(diff: Diff, lost: dict[FileDiff, list[Case]]) -> set[Case]:
    from greengate.review.replacement_tests import Test, without_replacement

    tests = {case: Test(case, file) for file, cases in lost.items() for case in cases}
    missing = list(tests)
    new: list[Case] = []
    present: list[Test] = []
    for file in diff.written:
        if after := _real(cases_in(file.new)):
            before = cases_in(file.old)
            earlier = {case.name: case for case in before}
            tests |= {case: Test(case, file, earlier.get(case.name)) for case in after}
            new += _surplus(after, before, file.added)
            present += (tests[case] for case in after)
    # A test that kept its name has only moved.
    unmoved = [[tests[case] for case in _surplus(*sides, {})] for sides in ((missing, new), (new, missing))]
    return {test.case for test in without_replacement(unmoved[0], unmoved[1], present)}


def _held_unread_tests(file: FileDiff, diff: Diff) -> bool:
    """A test file whose cases have no form that we know, such as a plain script of assertions."""
    return (
        file.old.language not in (None, "go", "yaml", "toml", "xml")
        and is_named_as_test(file.path)
        and not re.search(_HELPERS, name_of(file.path))
        and re.search(r"(?i)assert|expect|\b(?:ok|is|it|test|describe) ?\(", file.old.text) is not None
        and not any(
            name_of(other.new.path) == name_of(file.path) for other in diff.files if not other.edit.old
        )
    )
