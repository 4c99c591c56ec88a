"""`deleted-test`: a test that is gone, and was not moved, renamed or folded into another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from greengate.model import Finding
from greengate.review.cases import Case, cases_in
from greengate.review.diff import Diff, FileDiff, finding
from greengate.review.languages import is_named_as_test, name_of
from greengate.text import plural

#: Opens a block comment or a long string, which may swallow a test without touching its lines.
_MAY_COMMENT_OUT = r"""(?m)^\s*+(?:/\*(?!\*)(?!.*\*/)|=begin|\{-|\(\*|--\[\[|(?:\"\"\"|''')$)"""
#: The share of words that two bodies have in common, for one to be the other renamed.
_RENAMED = 0.6
#: The share of a body's words that another test gained, for it to have been folded into that one.
_FOLDED = 0.85


def deleted_tests(diff: Diff) -> Iterator[Finding]:
    lost = {file: cases for file in diff.written if (cases := _lost_cases(file))}
    gone = _without_successor(diff, [case for cases in lost.values() for case in cases]) if lost else set()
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
    if not _surplus(before, after, file.removed) and not re.search(_MAY_COMMENT_OUT, file.added_text):
        return []
    return _surplus(_real(before), _real(after), file.removed)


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


def _without_successor(diff: Diff, lost: list[Case]) -> set[Case]:
    new: list[Case] = []
    gains: list[set[str]] = []
    for file in diff.written:
        after = _real(cases_in(file.new)) if file.added or file.edit.old != file.edit.new else []
        new += _surplus(after, cases_in(file.old), file.added) if after else []
        gains += (_words(case, (line for line in case.lines if line in file.added)) for case in after)
    moved = set(new) - set(_surplus(new, lost, {}))
    successors = {case: _words(case, case.lines) for case in new if case not in moved}
    gone = set()
    for case in _surplus(lost, new, {}):
        words = _words(case, case.lines)
        likeness = {other: _likeness(words, theirs) for other, theirs in successors.items()}
        heir = max(likeness, key=likeness.__getitem__, default=None)
        if heir and likeness[heir] >= _RENAMED:
            del successors[heir]
        elif not any(len(words & gained) >= _FOLDED * len(words) > 0 for gained in gains):
            gone.add(case)
    return gone


def _words(case: Case, lines: Iterable[int]) -> set[str]:
    text = "\n".join(map(case.source.line, lines)).replace(case.name, "")
    return set(re.findall(r"\w+", text))


def _likeness(ours: set[str], theirs: set[str]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _held_unread_tests(file: FileDiff, diff: Diff) -> bool:
    """A test file whose cases have no form that we know, such as a plain script of assertions."""
    return (
        file.old.language not in (None, "yaml", "toml", "xml")
        and is_named_as_test(file.path)
        and re.search(r"(?i)assert|expect|\b(?:ok|is|it|test|describe) ?\(", file.old.text) is not None
        and not any(
            name_of(other.new.path) == name_of(file.path) for other in diff.files if not other.edit.old
        )
    )
