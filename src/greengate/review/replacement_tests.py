"""Whether a test whose name is gone lives on in another: renamed, rewritten, merged or split.

Tests are compared by their words. Those of one file share most of them, so a rare word counts for more.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from math import fsum

from greengate.globs import parent
from greengate.review.cases import Case, cases_in
from greengate.review.diff import FileDiff
from greengate.review.source import Source
from greengate.values import frozen, mutable

#: The share of a lost test's words that a new test must have to be its replacement: with no other sign of it, with one,
#: and with more.
_NEEDED = (0.7, 0.4, 0.25)
#: The share that the lines added to another test must have, for the lost one to have been merged into it.
_MERGED = 0.8
#: A change that trades this many tests for as many new ones is rewriting its suite.
_A_SUITE = 4
#: How many tests one is compared with, so that the time stays linear.
_COMPARED = 200
_TABLE = r"parametrize|\.(?:each|for)\b|ParameterizedTest|\[Theory|#\[(?:rstest|case)|\.Run\(|subTest"
#: Words that any two tests share, or any two titles.
_BOILERPLATE = frozenset(
    {"def", "self", "assert", "it", "test", "each", "expect", "async", "await", "const", "let", "do", "end"}
    | {"func", "t", "testing", "fn", "public", "void"}
)
_FILLERS = frozenset(
    {"test", "should", "a", "an", "the", "is", "be", "to", "of", "in", "on", "if", "when", "with"}
)


@mutable
class Test:
    """A case on one side of a change."""

    case: Case
    file: FileDiff
    #: Its namesake in the base.
    earlier: Case | None = None

    @cached_property
    def words(self) -> frozenset[str]:
        return _words(self.case.source, self.case.lines, self.case.name)

    @cached_property
    def gained(self) -> frozenset[str]:
        """The words of the lines that it did not have before."""
        source, earlier = self.case.source, self.earlier
        had = {earlier.source.line(number).strip() for number in earlier.lines} if earlier else set()
        return _words(
            source, (n for n in self.case.lines if source.line(n).strip() not in had), self.case.name
        )

    @cached_property
    def title(self) -> frozenset[str]:
        parts = re.findall(r"[A-Z]++(?![a-z])|[A-Z]?[^\W_A-Z]++", self.case.name)
        return frozenset(part.lower().removesuffix("s") for part in parts if part.lower() not in _FILLERS)

    @cached_property
    def is_a_table(self) -> bool:
        return any(re.search(_TABLE, self.case.source.line(line)) for line in self.case.lines)


def without_replacement(lost: Sequence[Test], new: Sequence[Test], present: Sequence[Test]) -> list[Test]:
    """The lost tests that nothing took over from. `present` are all in the changed files, the `new` among them."""
    edits = {file: _Edit(file) for file in {test.file for test in lost}}
    left = _unclaimed(lost, new, edits)
    hosts = _Index(test for test in present if left and test.gained)
    return [test for test in left if not _is_merged(test, hosts.like(test), edits[test.file])]


def _unclaimed(lost: Sequence[Test], new: Sequence[Test], edits: Mapping[FileDiff, _Edit]) -> list[Test]:
    """The best claims go first. A table of examples can be replacement to several tests, any other test to one."""
    twins: defaultdict[frozenset[str], list[Test]] = defaultdict(list)
    for replacement in new:
        twins[replacement.words].append(replacement)
    left, spent = dict.fromkeys(lost), set()
    for test in lost:
        if twins[test.words]:
            spent.add(twins[test.words].pop())
            del left[test]
    replacements = _Index(replacement for replacement in new if replacement not in spent)
    changed = len(left)
    wholesale = len(new) - len(spent) >= changed >= _A_SUITE
    claims = [
        (_share(test.words, replacement.words) + _likeness(test.title, replacement.title), test, replacement)
        for test in left
        for replacement in replacements.like(test)
        if _is_rewritten(test, replacement, edits[test.file], wholesale=wholesale)
    ]
    for _, test, replacement in sorted(claims, key=lambda claim: -claim[0]):
        if test in left and (replacement not in spent or replacement.is_a_table):
            spent.add(replacement)
            del left[test]
    # Once many are known to be rewritten, so are the rest, if there are new tests enough beside them.
    spare = Counter(parent(replacement.file.path) for replacement in new if replacement not in spent)
    spare.subtract(parent(test.file.path) for test in left)
    return [test for test in left if changed - len(left) < _A_SUITE or spare[parent(test.file.path)] < 0]


def _is_rewritten(test: Test, replacement: Test, edit: _Edit, *, wholesale: bool) -> bool:
    titles, in_both = _likeness(test.title, replacement.title), len(test.title & replacement.title)
    if titles >= 0.75 and in_both > 1 and _rare_share(test.title, replacement.title, edit.title_uses) >= 0.6:
        return True
    is_beside, hunk = replacement.file is test.file, test.file.removed.get(test.case.name_line, -1)
    in_place = is_beside and hunk == replacement.file.added.get(replacement.case.name_line)
    signs = (wholesale, in_place, titles >= 0.5, (is_beside or in_both > 0) and replacement.is_a_table)
    needed = _NEEDED[min(sum(signs), 2)]
    if not (wholesale or in_place):
        return _rare_share(test.words, replacement.words, edit.uses) >= needed
    # Under a like title, it may have become much shorter.
    return (
        max(_share(test.words, replacement.words), titles * _share(replacement.words, test.words)) >= needed
    )


@frozen
class _Edit:
    """What a change did to a file that lost tests."""

    file: FileDiff

    @cached_property
    def before(self) -> list[Test]:
        return [Test(case, self.file) for case in cases_in(self.file.old)]

    @cached_property
    def uses(self) -> Counter[str]:
        """How many of its old tests had each word."""
        return Counter(word for test in self.before for word in test.words)

    @cached_property
    def title_uses(self) -> Counter[str]:
        return Counter(word for test in self.before for word in test.title)

    @cached_property
    def gained(self) -> frozenset[str]:
        return _words(self.file.new, self.file.added)


def _is_merged(test: Test, hosts: Sequence[Test], edit: _Edit) -> bool:
    """Into one test; or, if what was peculiar to it came back, into several, a helper or a table."""
    if any(_rare_share(test.words, host.gained, edit.uses) >= _MERGED for host in hosts if test.words):
        return True
    peculiar = frozenset(word for word in test.words if edit.uses[word] == 1)
    in_its_file = (test.words & edit.gained).union(*(host.gained for host in hosts if host.file is test.file))

    def came_back(gained: frozenset[str], around: frozenset[str]) -> bool:
        shares = _share(peculiar, in_its_file | gained), _share(test.words, in_its_file | around)
        return bool(peculiar) and min(shares) >= _NEEDED[0]

    return came_back(in_its_file, in_its_file) or any(came_back(host.gained, host.words) for host in hosts)


class _Index:
    def __init__(self, tests: Iterable[Test]) -> None:
        self._by_word: defaultdict[str, list[Test]] = defaultdict(list)
        for test in tests:
            for word in test.words | test.title:
                self._by_word[word].append(test)

    def like(self, test: Test) -> list[Test]:
        """Those that share a word with it, the rarest words first."""
        words = sorted(test.words | test.title, key=lambda word: (len(self._by_word[word]), word))
        sharing = (other for word in words for other in self._by_word[word])
        return list(dict.fromkeys(islice(sharing, _COMPARED)))


def _words(source: Source, lines: Iterable[int], name: str = "") -> frozenset[str]:
    """The words of these lines, less a test's name, comments and docstrings."""
    text = "\n".join(map(source.without_comments, lines)).replace(name, "", 1)
    code = re.sub(r'(?m)^[ \t]*+"""(?s:.*?)(?:"""|\Z)', "", text)
    return frozenset(re.findall(r"\w+", code.lower())) - _BOILERPLATE


def _share(ours: frozenset[str], theirs: frozenset[str]) -> float:
    return len(ours & theirs) / len(ours) if ours else float(not theirs)


def _rare_share(ours: frozenset[str], theirs: frozenset[str], uses: Counter[str]) -> float:
    """A word that n tests use counts for one nth."""
    kept, whole = (fsum(1 / max(uses[word], 1) for word in words) for words in (ours & theirs, ours))
    return kept / whole if ours else float(not theirs)


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one else 0
