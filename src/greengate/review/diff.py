"""A change as the rules read it: each text file before and after, and the lines that differ."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property

from greengate.model import Change, Edit, Files, Finding, Hunk, Kind
from greengate.paths import is_fixture
from greengate.review.headers import generator_in
from greengate.review.hiding import BY_RULE
from greengate.review.languages import language_of
from greengate.review.source import Source
from greengate.text import decode, is_binary, may_be_source
from greengate.values import mutable
from greengate.vendored import vendored_in

#: Characters. A larger source file would take minutes to lex.
LEXING_LIMIT = 5_000_000


def finding(
    rule: str,
    message: str,
    path: str,
    line: int | None = None,
    column: int | None = None,
    *,
    hides: Iterable[Kind] = (),
) -> Finding:
    return Finding(
        "review", rule, message, path, line, column, hides=frozenset(hides or BY_RULE.get(rule, ()))
    )


@mutable
class FileDiff:
    """A side that is missing, binary or large is an empty source."""

    edit: Edit
    old: Source
    new: Source
    #: A side holds zero bytes, as UTF-16 does, whose lines git miscounts.
    is_wide: bool
    #: Of the new side, in bytes.
    size: int

    @property
    def path(self) -> str:
        return self.edit.path

    @cached_property
    def hunks(self) -> tuple[Hunk, ...]:
        if self.old.text == self.new.text:
            return ()
        if self.edit.hunks and self.old.text and self.new.text and not self.is_wide:
            return self.edit.hunks
        old, new = self.old.lines, self.new.lines
        same = _shared_start(old, new)
        same_end = _shared_start(old[same:][::-1], new[same:][::-1])
        return (Hunk(*(range(same + 1, len(side) - same_end + 1) for side in (old, new))),)

    @cached_property
    def added(self) -> dict[int, int]:
        """The number of each added line, with the index of its hunk."""
        return {line: index for index, hunk in enumerate(self.hunks) for line in hunk.new}

    @cached_property
    def removed(self) -> dict[int, int]:
        return {line: index for index, hunk in enumerate(self.hunks) for line in hunk.old}

    @cached_property
    def added_text(self) -> str:
        return "\n".join(map(self.new.line, self.added))

    @cached_property
    def removed_text(self) -> str:
        return "\n".join(map(self.old.line, self.removed))

    @property
    def oversized(self) -> bool:
        sides = (self.old, self.new)
        return any(side.language and (self.edit.is_large or len(side.text) > LEXING_LIMIT) for side in sides)

    def line_with(self, *words: str) -> int:
        """The added line that names the earliest of these words; else where a removed one stood, or any edit."""
        if line := _naming(words, self.added_text, self._added_lines):
            return line
        first_edit = self.hunks[0].old.start if self.hunks else 1
        return self.line_for(_naming(words, self.removed_text, self._removed_lines) or first_edit)

    @cached_property
    def _added_lines(self) -> list[int]:
        return list(self.added)

    @cached_property
    def _removed_lines(self) -> list[int]:
        return list(self.removed)

    def line_for(self, old_line: int) -> int:
        """Where a line of the base stands, or would stand, in the candidate."""
        line = old_line
        if passed := bisect_right(self.hunks, old_line, key=lambda hunk: hunk.old.start):
            hunk = self.hunks[passed - 1]
            is_inside = old_line in hunk.old or old_line == hunk.old.start
            line = hunk.new.start if is_inside else old_line + hunk.new.stop - hunk.old.stop
        return max(1, min(line, len(self.new.lines)))


class Diff:
    def __init__(self, change: Change) -> None:
        self.change = change

    @cached_property
    def files(self) -> list[FileDiff]:
        """Every changed file but links and submodules."""
        return [self._compared(edit) for edit in self.change.edits if edit.regular]

    @cached_property
    def own(self) -> list[FileDiff]:
        """The project's own files: neither vendored nor a test's data."""
        was_vendored, is_vendored = vendored_in(self.change.base), vendored_in(self.change.candidate)
        # A change cannot hide its edit of a file by marking the file as vendored.
        vendored = (
            file
            for file in self.files
            if (not file.edit.new or is_vendored(file.edit.new))
            and (file.edit.old != file.path or was_vendored(file.path))
        )
        left_out = set(vendored)
        return [file for file in self.files if file not in left_out and not is_fixture(file.path)]

    @cached_property
    def written(self) -> list[FileDiff]:
        """Its own files that people write, and that are small enough to lex."""
        return [
            file
            for file in self.own
            if not file.oversized and generator_in(file.old if file.edit.old else file.new) is None
        ]

    def _compared(self, edit: Edit) -> FileDiff:
        if edit.is_large:
            size = self.change.candidate.size(edit.new) if edit.new else 0
            return FileDiff(edit, Source(edit.old or "", ""), Source(edit.new or "", ""), False, size)
        old, new = _bytes(self.change.base, edit.old), _bytes(self.change.candidate, edit.new)
        return FileDiff(
            edit, source_of(edit.old, old), source_of(edit.new, new), b"\0" in old or b"\0" in new, len(new)
        )


def read(files: Files, path: str) -> Source:
    return source_of(path, _bytes(files, path))


def source_of(path: str | None, data: bytes) -> Source:
    is_text = may_be_source(data) if language_of(path or "") else not is_binary(data)
    return Source(path or "", decode(data) if is_text else "")


def _naming(words: Sequence[str], text: str, numbers: Sequence[int]) -> int | None:
    """Of the lines that have these numbers and make this text, the first with the earliest word that any has."""
    at = next((start for start in map(text.find, words) if start >= 0), None)
    return numbers[text.count("\n", 0, at)] if at is not None and numbers else None


def _bytes(files: Files, path: str | None) -> bytes:
    return (files.read(path) if path else None) or b""


def _shared_start(old: list[str], new: list[str]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))
