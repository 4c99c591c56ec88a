"""`deleted-test`: a test that is gone, and was not moved, renamed or folded into another."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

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
#: The share of a lost test's words that a new test must have to be its heir: anywhere in the change, and
#: where it stands in the same place or has a like name.
_RENAMED, _REWRITTEN = 0.7, 0.4
#: The share that a test must have gained, for the lost one to have been folded into it.
_FOLDED = 0.85
_TABLE = r"parametrize|\.(?:each|for)\b|ParameterizedTest|\[Theory|#\[(?:rstest|case)|\.Run\(|subTest"
#: Words that any two tests share.
_BOILERPLATE = frozenset(
    {"def", "self", "assert", "it", "test", "each", "expect", "async", "await", "const", "let", "do", "end"}
    | {"func", "t", "testing", "T", "fn", "Test", "public", "void"}
)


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


def _without_successor(diff: Diff, lost: list[Case]) -> set[Case]:
    new: list[Case] = []
    gains: list[set[str]] = []
    for file in diff.written:
        after = _real(cases_in(file.new)) if file.added or file.edit.old != file.edit.new else []
        new += _surplus(after, cases_in(file.old), file.added) if after else []
        gains += (_words(case, (line for line in case.lines if line in file.added)) for case in after)
    heirs = {case: _words(case, case.lines) for case in _surplus(new, lost, {})}
    lost_words = {case: _words(case, case.lines) for case in _surplus(lost, new, {})}
    _drop_equal_bodies(lost_words, heirs)
    files = {file.old: file for file in diff.written}
    claims = [
        (share, case, heir)
        for case, words in lost_words.items()
        for heir, theirs in heirs.items()
        if (share := _share(words, theirs)) >= _REWRITTEN
        and (share >= _RENAMED or _is_rewritten(case, heir, files[case.source]))
    ]
    # The best claims go first. A table of examples can be heir to several tests, any other test to one.
    for _, case, heir in sorted(claims, key=lambda claim: -claim[0]):
        if case in lost_words and heir in heirs:
            del lost_words[case]
            if not _is_a_table(heir):
                del heirs[heir]
    return {
        case
        for case, words in lost_words.items()
        if not (words and any(_share(words, gained) >= _FOLDED for gained in gains))
    }


def _drop_equal_bodies(lost: dict[Case, set[str]], heirs: dict[Case, set[str]]) -> None:
    """In linear time, so that renaming a whole suite does not compare each test with each."""
    by_body: defaultdict[frozenset[str], list[Case]] = defaultdict(list)
    for heir, words in heirs.items():
        by_body[frozenset(words)].append(heir)
    for case, words in list(lost.items()):
        if twins := by_body[frozenset(words)]:
            del lost[case], heirs[twins.pop()]


def _is_rewritten(case: Case, heir: Case, file: FileDiff) -> bool:
    if heir.source is not file.new:
        return False
    in_place = file.removed.get(case.name_line, -1) == file.added.get(heir.name_line)
    ours, theirs = (set(re.findall(r"[A-Z]?[a-z]+", each.name)) - _BOILERPLATE for each in (case, heir))
    return in_place or _is_a_table(heir) or _share(ours, theirs) >= 0.5


def _is_a_table(case: Case) -> bool:
    return any(re.search(_TABLE, case.source.line(line)) for line in case.lines)


def _words(case: Case, lines: Iterable[int]) -> set[str]:
    """The words of these lines of a test, less its name and its comments."""
    text = "\n".join(map(case.source.line, lines)).replace(case.name, "")
    code = re.sub(r'(?m)^[ \t]*+(?:# .*|//.*|"""(?s:.*?)(?:"""|\Z))', "", text)
    return set(re.findall(r"\w+", code)) - _BOILERPLATE


def _share(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / len(ours) if ours else float(not theirs)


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
