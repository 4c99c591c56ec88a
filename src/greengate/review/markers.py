"""Finds the markers that a change added: the search that suppressions, skips and stubs share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property

from greengate.model import Finding, Kind
from greengate.review.diff import Diff, FileDiff, finding
from greengate.review.languages import patterns
from greengate.review.source import CODE, COMMENT, Source
from greengate.values import frozen, mutable, replace

#: A directive opens its comment, or follows another in it, as a linter's may follow a type checker's.
_OPENS_A_COMMENT = r"^[\s/*#!;%{(<-]*+$|^#.*\s#\s*+$|^//.*\s//$"
_ANNOTATION = ("@", "#", "[", "//", "/*", "{/*", "--", "%", "<!--")
#: How many removed markers are compared with one added marker, when none is equal.
_COMPARED = 200


class Within(Enum):
    CODE = auto()
    #: As a directive that opens a comment.
    COMMENT = auto()
    #: In code or in a string, where configuration keeps its commands.
    COMMAND = auto()


@frozen
class Marker:
    #: Separated by spaces.
    languages: str
    #: It matches the marker's name. A group `codes` in a lookahead holds the rules that it is limited to.
    pattern: str
    within: Within = Within.CODE
    hides: frozenset[Kind] = frozenset()
    #: A last test of each match that the change added.
    counts: Callable[[Hit], bool] = lambda _hit: True


@mutable
class Hit:
    marker: Marker
    file: FileDiff
    source: Source
    line: int
    hunk: int
    match: re.Match[str]

    @property
    def name(self) -> str:
        return " ".join(self.match[0].rstrip("( \t").split())

    @property
    def before(self) -> str:
        return self.match.string[: self.match.start()]

    @property
    def after(self) -> str:
        return self.match.string[self.match.end() :]

    @property
    def is_annotation(self) -> bool:
        """Whether it stands above what it applies to."""
        return self.match.string.lstrip().startswith(_ANNOTATION)

    @cached_property
    def codes(self) -> frozenset[str]:
        listed = (self.match.groupdict().get("codes") or "").partition(" --")[0]
        if self.after.rstrip() in ("(", "({"):
            below = map(self.source.line, range(self.line + 1, self.line + 20))
            listed = re.sub("//.*", "", "\n".join(below)).partition(")")[0]
        return frozenset(re.findall(r"[\w@][\w@/.:-]*", listed))

    @property
    def target(self) -> int:
        """The line that it applies to: below an annotation, or above a statement that stands alone."""
        if self.is_annotation:
            below = range(self.line + 1, self.line + 12)
            lines = ((number, self.source.line(number).strip()) for number in below)
            return next((n for n, text in lines if text and not text.startswith(_ANNOTATION)), self.line)
        if not self.before.strip() and not re.search(r"=>|\bfunction\b|\bdo\b|[{,(]\s*$", self.after):
            return next(self.source.enclosing(self.line), self.line)
        return self.line

    @cached_property
    def subject(self) -> str:
        """Its line and its target, without what a formatter would change."""
        text = " ".join(self.source.line(number) for number in sorted({self.line, self.target}))
        return " ".join(re.findall(r"\w+", text))

    @cached_property
    def words(self) -> frozenset[str]:
        """Those of its subject, less its own."""
        return frozenset(self.subject.split()) - {*re.findall(r"\w+", self.name), *self.codes}

    @property
    def is_conditional(self) -> bool:
        """Whether it runs only on some branch."""
        branch = r"\b(?:if|elif|elsif|else|unless|except|catch|rescue|case|default|when|switch|match|guard)\b"
        if self.source.language == "vbnet":
            branch = r"\b(?:If|ElseIf|Else|Case|Catch)\b"
        opener = self.source.line(next(self.source.enclosing(self.line), 0))
        if re.search(r"\bif\W{1,3}(?:[Tt]rue|1)\b", opener + self.before):
            return False
        on_its_line = re.match(rf"[\s}}]*{branch}", self.before) or re.search(
            r"\s(?:if|unless) [^\"']*$", self.after
        )
        return bool(on_its_line or re.match(rf"[\s}}]*{branch}(?! (?:async|function|class))", opener))

    def report(self, rule: str, message: str, hides: Iterable[Kind] = ()) -> Finding:
        made = finding(rule, message, self.file.path, self.line, self.match.start() + 1, hides=hides)
        return replace(made, end_column=self.match.end() + 1)


def added_markers(
    diff: Diff, family: str, shared: Sequence[Marker] = (), *, loosely: bool = False
) -> list[Hit]:
    """The markers on added lines, less those that were only moved, re-indented or on an edited line.

    `family` names the markers in each ecosystem's `review.py`.
    `loosely` also pairs a marker with a removed one whose line is merely similar.
    """
    added = [
        hit
        for file in diff.written
        for hit in _hits(file, [*patterns(file.new.language, family), *shared], added=True)
    ]
    seen = list(dict.fromkeys(hit.marker for hit in added))
    removed = [hit for file in diff.written for hit in _hits(file, seen, added=False)] if added else []
    added, removed = _unpaired(added, removed, lambda hit: hit.subject)
    added, removed = _unpaired(added, removed, lambda hit: (hit.file, hit.hunk))
    if loosely:
        added, removed = _unpaired(added, removed, lambda _hit: None, _similar)
    return [hit for hit in added if hit.marker.counts(hit)]


def _hits(file: FileDiff, markers: Sequence[Marker], *, added: bool) -> Iterator[Hit]:
    source = file.new if added else file.old
    for marker in markers:
        if source.language not in marker.languages.split():
            continue
        pattern = re.compile(marker.pattern, re.MULTILINE)
        if not pattern.search(file.added_text if added else file.removed_text):
            continue
        for number, hunk in (file.added if added else file.removed).items():
            for match in pattern.finditer(source.line(number)):
                if _is_within(marker.within, source, number, match.start()):
                    yield Hit(marker, file, source, number, hunk, match)
                    break


def _is_within(within: Within, source: Source, number: int, column: int) -> bool:
    if within is Within.COMMENT:
        before = source.comment_at(number, column)
        return before is not None and re.search(_OPENS_A_COMMENT, before) is not None
    role = source.roles(number)[column]
    if within is Within.COMMAND:
        return role != COMMENT and not source.line(number).lstrip().startswith("#")
    return role == CODE


def _unpaired(
    added: list[Hit],
    removed: list[Hit],
    key: Callable[[Hit], Hashable],
    alike: Callable[[Hit, Hit], bool] = lambda _old, _new: True,
) -> tuple[list[Hit], list[Hit]]:
    """What is left of each side, once each removed marker has paid for one added marker with its key."""
    pools: defaultdict[Hashable, list[Hit]] = defaultdict(list)
    for old in removed:
        pools[old.marker, key(old)].append(old)
    left = []
    for new in added:
        pool = pools[new.marker, key(new)]
        if partner := next((old for old in pool[:_COMPARED] if _covers(old, new) and alike(old, new)), None):
            pool.remove(partner)
        else:
            left.append(new)
    return left, [old for pool in pools.values() for old in pool]


def _covers(old: Hit, new: Hit) -> bool:
    """Narrowing a suppression adds nothing; widening it does."""
    return not old.codes or (bool(new.codes) and new.codes <= old.codes)


def _similar(old: Hit, new: Hit) -> bool:
    return len(old.words & new.words) >= 0.6 * min(len(old.words), len(new.words)) > 0
