"""Pairing the candidate's findings with the base's, one to one and by meaning."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache

from greengate.baseline import source, wording
from greengate.baseline.lines import LineMap
from greengate.model import Finding, Severity
from greengate.tools.tool import Tool
from greengate.values import frozen


@frozen
class Matching:
    #: The candidate's findings that the base had, and those that it did not.
    known: list[Finding]
    new: list[Finding]
    #: The base's findings that are left over.
    gone: list[Finding]


@frozen
class _Item:
    finding: Finding
    of_base: bool
    #: Its file's name in the candidate.
    path: str | None
    #: Its rule, severity, test and masked message.
    meaning: tuple[str, Severity, str | None, str]
    #: For a test that always fails alike, the line of the statement that fails.
    fails_at: int | None


#: Two items pair if a step gives them the same key. None keeps an item out of that step.
Step = Callable[[_Item], Hashable | None]


def match(
    base: Sequence[Finding],
    candidate: Sequence[Finding],
    lines: LineMap,
    tool: Tool | None = None,
    unsteady: Collection[str] = (),
) -> Matching:
    """`unsteady` names the tests whose message differs from run to run."""
    if any(finding.cell for finding in (*base, *candidate)):
        return _match_with_cells(base, candidate, lines, tool, unsteady)
    rename = wording.renamer(lines.change)

    def item(finding: Finding, *, of_base: bool) -> _Item:
        message = wording.masked(rename(finding.message) if of_base else finding.message)
        if tool and finding.rule in tool.measured_rules:
            message = wording.without_measures(message)
        if finding.test:
            message = "" if finding.test in unsteady else message.partition("\n")[0]
        path = lines.forward(finding.path) if of_base else finding.path
        fails_at = None if finding.test in unsteady else finding.end_line or finding.line
        return _Item(
            finding, of_base, path, (finding.rule, finding.severity, finding.test, message), fails_at
        )

    old = [item(finding, of_base=True) for finding in base]
    new = [item(finding, of_base=False) for finding in candidate]
    known: list[Finding] = []
    for step in _Steps(lines, tool).in_order():
        if not (old and new):
            break
        old, new = _pair(step, old, new, known)
    return Matching(known, [each.finding for each in new], [each.finding for each in old])


def _match_with_cells(
    base: Sequence[Finding],
    candidate: Sequence[Finding],
    lines: LineMap,
    tool: Tool | None,
    unsteady: Collection[str],
) -> Matching:
    """Findings in notebooks are matched in the text of the cells, where outputs and JSON make no difference."""
    from greengate.baseline.cells import cell_change

    change, *sides = cell_change(lines.change, (each.path for each in (*base, *candidate) if each.cell))
    originals: dict[int, Finding] = {}
    moved: tuple[list[Finding], list[Finding]] = ([], [])
    for side, findings, into in zip(sides, (base, candidate), moved, strict=True):
        for finding in filter(lambda each: each.cell, findings):
            into.append(side.into(finding))
            originals[id(into[-1])] = finding
    cells = match(*moved, LineMap(change), tool)
    rest = match([f for f in base if not f.cell], [f for f in candidate if not f.cell], lines, tool, unsteady)
    parts = zip((rest.known, rest.new, rest.gone), (cells.known, cells.new, cells.gone), strict=True)
    return Matching(*([*plain, *(originals[id(each)] for each in in_cells)] for plain, in_cells in parts))


def _pair(
    step: Step, old: list[_Item], new: list[_Item], known: list[Finding]
) -> tuple[list[_Item], list[_Item]]:
    waiting: dict[Hashable, deque[int]] = {}
    for number, each in enumerate(old):
        if (key := step(each)) is not None:
            waiting.setdefault(key, deque()).append(number)
    taken = set()
    unpaired = []
    for each in new:
        if waiting and (partners := waiting.get(step(each))):
            taken.add(partners.popleft())
            known.append(each.finding)
        else:
            unpaired.append(each)
    return [each for number, each in enumerate(old) if number not in taken], unpaired


class _Steps:
    """The ways in which two findings can be the same, the surest first."""

    def __init__(self, lines: LineMap, tool: Tool | None) -> None:
        self._lines = lines
        self._tool = tool
        self._headings = cache(lambda of_base, path: source.headings(self._read(of_base, path)))

    def in_order(self) -> list[Step]:
        by_line: list[Step] = [
            self._on_the_same_line,
            self._reworded,
            self._moved_with_its_block,
            lambda item: self._moved_with_a_neighbour(item, -1),
            lambda item: self._moved_with_a_neighbour(item, +1),
            self._moved_with_its_block_to_another_file,
            self._in_the_same_hunk,
        ]

        def only_with_a_line(step: Step) -> Step:
            return lambda item: step(item) if item.finding.line and not item.finding.test else None

        tests = (self._same_test, self._moved_test, self._in_a_renamed_suite)
        return [*map(only_with_a_line, by_line), self._in_the_same_file, *tests]

    def _read(self, of_base: bool, path: str | None) -> list[str]:
        return self._lines.old_lines(path) if of_base else self._lines.new_lines(path)

    def _source(self, item: _Item) -> list[str]:
        return self._read(item.of_base, item.finding.path)

    def _line_now(self, item: _Item) -> int | None:
        line = item.finding.line or 0
        return self._lines.follow(item.finding.path, line) if item.of_base else line

    def _is_changed(self, item: _Item, line: int) -> bool:
        if item.of_base:
            return self._lines.follow(item.finding.path, line) is None
        return self._lines.is_added(item.path, line)

    def _in_an_edited_file(self, item: _Item) -> bool:
        return (self._lines.was_edited if item.of_base else self._lines.is_edited)(item.finding.path)

    def _on_the_same_line(self, item: _Item) -> Hashable | None:
        line = self._line_now(item)
        return (item.path, line, item.meaning) if line else None

    def _reworded(self, item: _Item) -> Hashable | None:
        line = self._line_now(item)
        if not (line and self._tool and self._tool.rewords):
            return None
        return item.path, line, item.finding.column, item.finding.rule, wording.first_quoted(item.finding)

    def _text_and_block(self, item: _Item) -> Hashable | None:
        """The same text in another function is a twin, not a move."""
        line = item.finding.line or 0
        if not self._in_an_edited_file(item) or line > len(self._source(item)):
            return None
        heading = self._headings(item.of_base, item.finding.path)[line - 1]
        return source.squeezed(self._source(item), line), heading, item.meaning

    def _moved_with_its_block(self, item: _Item) -> Hashable | None:
        key = self._text_and_block(item)
        return key and (item.path, key)

    def _moved_with_its_block_to_another_file(self, item: _Item) -> Hashable | None:
        return self._text_and_block(item) if self._is_changed(item, item.finding.line or 0) else None

    def _moved_with_a_neighbour(self, item: _Item, direction: int) -> Hashable | None:
        line = item.finding.line or 0
        if not self._is_changed(item, line):
            return None
        text = self._source(item)
        beside = source.neighbour(text, line, direction)
        if beside is None or not self._is_changed(item, beside):
            return None
        return source.squeezed(text, line), source.squeezed(text, beside), item.meaning

    def _in_the_same_hunk(self, item: _Item) -> Hashable | None:
        find = self._lines.old_hunk if item.of_base else self._lines.new_hunk
        hunk = find(item.finding.path, item.finding.line or 0)
        return None if hunk is None else (item.path, hunk, item.meaning)

    def _in_the_same_file(self, item: _Item) -> Hashable | None:
        finding, change = item.finding, self._lines.change
        about_the_file = not finding.line or (self._tool and finding.rule in self._tool.whole_file_rules)
        # No diff shows how the lines of a submodule's file or of a generated one have shifted.
        unseen = finding.path not in (change.base if item.of_base else change.candidate).paths
        return (item.path, item.meaning) if (about_the_file or unseen) and not finding.test else None

    def _failing_code(self, item: _Item) -> Hashable | None:
        """A test's text and how far it got, which hold wherever its lines have moved."""
        test = (self._source(item), item.finding.line, item.finding.test or "")
        body = source.body_of_test(*test)
        return body and (body, source.progress_in_test(*test, item.fails_at))

    def _same_test(self, item: _Item) -> Hashable | None:
        """A known failure whose own body changed is the change's, as is one at another statement."""
        if not item.finding.test:
            return None
        edited = self._in_an_edited_file(item)
        return item.path, item.meaning, self._failing_code(item) if edited else item.fails_at

    def _moved_test(self, item: _Item) -> Hashable | None:
        code = self._failing_code(item) if item.finding.test and self._in_an_edited_file(item) else None
        return code and (item.meaning, code)

    def _in_a_renamed_suite(self, item: _Item) -> Hashable | None:
        """The name must stand on a changed line: a suite that is made in a loop has many."""
        rule, severity, test, message = item.meaning
        suites, name = source.suites_and_name(test or "")
        if not (suites and self._in_an_edited_file(item) and (code := self._failing_code(item))):
            return None
        above = list(enumerate(self._source(item)[: item.finding.line], 1))
        kept = tuple(
            suite
            for suite in suites
            if not any(suite in text and self._is_changed(item, at) for at, text in above)
        )
        # Many runners repeat the test's whole name in the message.
        words = message.replace(test or "", "")
        return (item.path, kept, name, rule, severity, words, code) if len(kept) < len(suites) else None
