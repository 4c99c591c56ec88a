"""Pairing the candidate's findings with the base's, one to one and by meaning."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, partial

from greengate.baseline import failures, source, wording
from greengate.baseline.failures import Likeness
from greengate.baseline.lines import LineMap
from greengate.model import Finding, Severity
from greengate.tools.tool import Tool
from greengate.values import frozen, replace


@frozen
class Matching:
    #: The candidate's findings that the base had, and those that it did not.
    known: list[Finding]
    new: list[Finding]
    #: The base's findings that are left over.
    gone: list[Finding]
    #: Those of the new ones whose test failed at the same statement on the base, in other words.
    differing: dict[Finding, Likeness]
    #: True if one of those says something else each time, so that more runs may tell more.
    varies: bool = False


@frozen
class _Item:
    finding: Finding
    of_base: bool
    #: Its file's name in the candidate.
    path: str | None
    #: Gives its text the candidate's names.
    rename: Callable[[str], str]
    #: Its rule, severity and masked message.
    meaning: tuple[str, Severity, str]
    #: For a test: its failure in each run, this one first.
    runs: Sequence[Finding] = ()

    @property
    def test(self) -> str:
        return self.rename(self.finding.test or "")

    @property
    def texts(self) -> list[tuple[str, ...]]:
        return [failures.text_of(each, self.rename) for each in self.runs]


#: Two items pair if a step gives them the same key. None keeps an item out of that step.
Step = Callable[[_Item], Hashable | None]


def match(
    base: Sequence[Finding],
    candidate: Sequence[Finding],
    lines: LineMap,
    tool: Tool | None = None,
    repeats: tuple[Sequence[Finding], Sequence[Finding]] = ((), ()),
) -> Matching:
    """`repeats` holds what further runs of the base, and of the candidate, found."""
    if any(finding.cell for finding in (*base, *candidate)):
        return _match_with_cells(base, candidate, lines, tool)
    rename_files, steps = wording.renamer(lines.change), _Steps(lines, tool)
    again = {True: _repeats_of(base, repeats[0]), False: _repeats_of(candidate, repeats[1])}

    def item(finding: Finding, rename: Callable[[str], str], of_base: bool) -> _Item:
        message = wording.masked(rename(finding.message))
        if tool and finding.rule in tool.measured_rules:
            message = wording.without_measures(message)
        runs = (finding, *again[of_base].get(id(finding), ())) if finding.test else ()
        path = lines.forward(finding.path) if of_base else finding.path
        return _Item(finding, of_base, path, rename, (finding.rule, finding.severity, message), runs)

    old, new = (
        [item(each, rename_files, True) for each in base],
        [item(each, str, False) for each in candidate],
    )
    known = [now for _, now in _pairs(steps.for_the_same(), old, new)]
    if old and new and (names := wording.renamed_symbols(lines)):

        def rename(text: str) -> str:
            return wording.with_names(names, rename_files(text))

        as_they_were = {id(each.finding): each for each in old}
        old = [item(each.finding, rename, True) for each in old]
        known += [now for _, now in _pairs(steps.for_the_same(), old, new)]
        # A name may be renamed in one place and kept in another.
        old = [each if steps.is_edited(each) else as_they_were[id(each.finding)] for each in old]
    differing: dict[Finding, Likeness] = {}
    varies, gone = False, []
    for before, now in _pairs(steps.for_the_same_test(), old, new):
        alike = failures.likeness(before.texts, now.texts) if steps.fail_at_one_place(before, now) else None
        if alike is Likeness.SAME:
            known.append(now)
            continue
        new.append(now)
        gone.append(before)
        if alike:
            differing[now.finding] = alike
            varies |= failures.varies(before.texts, now.texts)
    return Matching(_findings(known), _findings(new), _findings(old + gone), differing, varies)


def _repeats_of(findings: Sequence[Finding], repeats: Sequence[Finding]) -> dict[int, list[Finding]]:
    """By the `id` of each finding. A test that has several failures tells them in one order in each run."""
    by_test: dict[Hashable, tuple[list[Finding], list[Finding]]] = {}
    for side, found in enumerate((findings, repeats) if repeats else ()):
        for each in found:
            by_test.setdefault((each.path, each.test), ([], []))[side].append(each)
    return {
        id(each): again[at :: len(own)]
        for own, again in by_test.values()
        for at, each in enumerate(own)
        if len(again) % len(own) == 0
    }


def _findings(items: list[_Item]) -> list[Finding]:
    return [each.finding for each in items]


def _match_with_cells(
    base: Sequence[Finding], candidate: Sequence[Finding], lines: LineMap, tool: Tool | None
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
    rest = match([f for f in base if not f.cell], [f for f in candidate if not f.cell], lines, tool)
    known, new, gone = (
        [originals[id(each)] for each in part] for part in (cells.known, cells.new, cells.gone)
    )
    return replace(rest, known=rest.known + known, new=rest.new + new, gone=rest.gone + gone)


def _pairs(steps: Sequence[Step], old: list[_Item], new: list[_Item]) -> list[tuple[_Item, _Item]]:
    """The pairs that the steps find, which are taken out of the two lists."""
    pairs = []
    for step in steps:
        waiting: dict[Hashable, deque[_Item]] = {}
        for each in old if new else ():
            if (key := step(each)) is not None:
                waiting.setdefault(key, deque()).append(each)
        found = [
            (partners.popleft(), each)
            for each in (new if waiting else ())
            if (partners := waiting.get(step(each)))
        ]
        taken = {id(each) for pair in found for each in pair}
        old[:], new[:] = ([each for each in items if id(each) not in taken] for items in (old, new))
        pairs += found
    return pairs


class _Steps:
    """The ways in which two findings can be the same, the surest first."""

    def __init__(self, lines: LineMap, tool: Tool | None) -> None:
        self._lines = lines
        self._tool = tool

        def read(of_base: bool, path: str | None, rename: Callable[[str], str]) -> list[str]:
            return list(map(rename, lines.old_lines(path))) if of_base else lines.new_lines(path)

        self._read = cache(read)
        self._headings = cache(lambda *file: source.headings(self._read(*file)))

    def for_the_same(self) -> list[Step]:
        by_line: list[Step] = [
            self._on_the_same_line,
            self._reworded,
            self._moved_with_its_block,
            partial(self._moved_with_a_neighbour, -1),
            partial(self._moved_with_a_neighbour, +1),
            self._moved_with_its_block_elsewhere,
            self._in_the_same_hunk_and_function,
            self._in_the_same_hunk_of_a_kept_function,
        ]

        def only_with_a_line(step: Step) -> Step:
            return lambda item: step(item) if item.finding.line and not item.finding.test else None

        def failing_alike(step: Step) -> Step:
            return lambda item: (
                (key := step(item)) and (key, self._failing_at(item, item.finding), item.texts[0])
            )

        tests = map(failing_alike, self.for_the_same_test())
        return [*map(only_with_a_line, by_line), self._in_the_same_file, *tests, self._in_a_renumbered_row]

    def for_the_same_test(self) -> list[Step]:
        return [self._same_test, self._moved_test, self._in_a_renamed_suite]

    def fail_at_one_place(self, before: _Item, now: _Item) -> bool:
        places = [{self._failing_at(item, run) for run in item.runs} for item in (before, now)]
        return not places[0].isdisjoint(places[1])

    def is_edited(self, item: _Item) -> bool:
        return (self._lines.was_edited if item.of_base else self._lines.is_edited)(item.finding.path)

    def _source(self, item: _Item) -> list[str]:
        return self._read(item.of_base, item.finding.path, item.rename)

    def _line_now(self, item: _Item) -> int | None:
        line = item.finding.line or 0
        return self._lines.follow(item.finding.path, line) if item.of_base else line

    def _is_changed(self, item: _Item, line: int) -> bool:
        if item.of_base:
            return self._lines.follow(item.finding.path, line) is None
        return self._lines.is_added(item.path, line)

    def _on_the_same_line(self, item: _Item) -> Hashable | None:
        line = self._line_now(item)
        return (item.path, line, item.meaning) if line else None

    def _reworded(self, item: _Item) -> Hashable | None:
        line = self._line_now(item)
        if not (line and self._tool and self._tool.rewords):
            return None
        return (
            item.path,
            line,
            item.finding.column,
            item.finding.rule,
            item.rename(wording.first_quoted(item.finding)),
        )

    def _text_and_block(self, item: _Item) -> Hashable | None:
        """The same text in another function is a twin, not a move."""
        line = item.finding.line or 0
        if not self.is_edited(item) or line > len(self._source(item)):
            return None
        text, heading = self._source(item), next(self._blocks_around(item), 0)
        return source.squeezed(text, line), source.squeezed(text, heading), item.meaning

    def _blocks_around(self, item: _Item) -> Iterator[int]:
        """The lines that open them, the innermost first."""
        headings, line = self._headings(item.of_base, item.finding.path, item.rename), item.finding.line or 0
        while line := headings[line - 1]:
            yield line

    def _moved_with_its_block(self, item: _Item) -> Hashable | None:
        key = self._text_and_block(item)
        text = self._source(item) if key else ()
        return key and (item.path, key, *(source.squeezed(text, at) for at in self._blocks_around(item)))

    def _moved_with_its_block_elsewhere(self, item: _Item) -> Hashable | None:
        """Two blocks that both stay where they were are twins, as are methods of one name in two classes."""
        if not (key := self._text_and_block(item)):
            return None
        moving = list(self._blocks_around(item)) or [item.finding.line or 0]
        return key if any(self._is_changed(item, at) for at in moving) else None

    def _moved_with_a_neighbour(self, direction: int, item: _Item) -> Hashable | None:
        line = item.finding.line or 0
        if not self._is_changed(item, line):
            return None
        text = self._source(item)
        beside = source.neighbour(text, line, direction)
        if beside is None or not self._is_changed(item, beside):
            return None
        return source.squeezed(text, line), source.squeezed(text, beside), item.meaning

    def _hunk(self, item: _Item) -> Hashable | None:
        find = self._lines.old_hunk if item.of_base else self._lines.new_hunk
        hunk = find(item.finding.path, item.finding.line or 0)
        return None if hunk is None else (item.path, hunk, item.meaning)

    def _in_the_same_hunk_and_function(self, item: _Item) -> Hashable | None:
        hunk = self._hunk(item)
        return hunk and (hunk, source.definition_around(self._source(item), item.finding.line or 0)[0])

    def _in_the_same_hunk_of_a_kept_function(self, item: _Item) -> Hashable | None:
        """A function may be renamed, but one that is replaced whole does not pass its errors to the next."""
        hunk, text = self._hunk(item), self._source(item)
        span = source.definition_around(text, item.finding.line or 0)[1] if hunk else ()
        is_kept = any(any(map(str.isalnum, text[at - 1])) and not self._is_changed(item, at) for at in span)
        return hunk if is_kept or not span else None

    def _in_the_same_file(self, item: _Item) -> Hashable | None:
        finding, change = item.finding, self._lines.change
        about_the_file = not finding.line or (self._tool and finding.rule in self._tool.whole_file_rules)
        # No diff shows how the lines of a submodule's file, a generated one or a large one have shifted.
        unseen = finding.path not in change.base.paths or item.path not in change.candidate.paths
        unseen |= self._lines.is_large(item.path)
        return (item.path, item.meaning) if (about_the_file or unseen) and not finding.test else None

    def _failing_at(self, item: _Item, run: Finding) -> Hashable:
        """The exception, and the statement that raised it."""
        line = run.end_line or run.line
        where = (
            source.statement(self._source(item), line, item.test) if line and self.is_edited(item) else line
        )
        return item.rename(run.rule), where

    def _same_test(self, item: _Item) -> Hashable | None:
        return (item.path, item.test) if item.finding.test else None

    def _body(self, item: _Item) -> str | None:
        in_an_edited_test = item.finding.test and self.is_edited(item)
        return (
            source.body_of_test(self._source(item), item.finding.line, item.test)
            if in_an_edited_test
            else None
        )

    def _moved_test(self, item: _Item) -> Hashable | None:
        body = self._body(item)
        return body and (item.test, body)

    def _in_a_renamed_suite(self, item: _Item) -> Hashable | None:
        """The name must stand on a changed line: a suite that is made in a loop has many."""
        suites, name = source.suites_and_name(item.test)
        if not (suites and (body := self._body(item))):
            return None
        above = list(enumerate(self._source(item)[: item.finding.line], 1))
        kept = tuple(
            suite
            for suite in suites
            if not any(suite in text and self._is_changed(item, at) for at, text in above)
        )
        return (item.path, kept, name, body) if len(kept) < len(suites) else None

    def _in_a_renumbered_row(self, item: _Item) -> Hashable | None:
        if not (item.finding.test and self.is_edited(item)):
            return None
        return (
            item.path,
            failures.without_row_numbers(item.test, item.texts[0]),
            self._failing_at(item, item.finding),
        )
