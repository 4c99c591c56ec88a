"""A change as the rules read it: each text file before and after, and the lines that differ."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from greengate.model import Change, Edit, Files, Finding, Hunk
from greengate.review.headers import generator_in
from greengate.review.languages import is_fixture, is_vendored
from greengate.review.source import Source
from greengate.text import decode, is_binary

#: Characters. A larger source file would take minutes to lex.
LEXING_LIMIT = 5_000_000


def finding(
    rule: str, message: str, path: str, line: int | None = None, column: int | None = None
) -> Finding:
    return Finding("review", rule, message, path, line, column)


@dataclass(frozen=True, eq=False)
class FileDiff:
    """A side that is missing or binary is an empty source."""

    edit: Edit
    old: Source
    new: Source

    @property
    def path(self) -> str:
        return self.edit.path

    @cached_property
    def hunks(self) -> tuple[Hunk, ...]:
        if self.old.text == self.new.text:
            return ()
        if self.edit.hunks and self.old.text and self.new.text:
            return self.edit.hunks
        return (Hunk(range(1, len(self.old.lines) + 1), range(1, len(self.new.lines) + 1)),)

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
        return any(side.language and len(side.text) > LEXING_LIMIT for side in (self.old, self.new))

    def line_with(self, *words: str) -> int:
        """The added line that names the earliest of these words; failing that, where the file changed."""
        named = (line for word in words for line in self.added if word in self.new.line(line))
        return next(named, None) or self.line_for(self.hunks[0].old.start if self.hunks else 1)

    def line_for(self, old_line: int) -> int:
        """Where a line of the base stands, or would stand, in the candidate."""
        line = old_line
        for hunk in self.hunks:
            if old_line < hunk.old.start:
                break
            line = hunk.new.start if old_line in hunk.old else old_line + hunk.new.stop - hunk.old.stop
            if old_line == hunk.old.start:
                line = hunk.new.start
        return max(1, min(line, len(self.new.lines)))


class Diff:
    def __init__(self, change: Change) -> None:
        self.change = change

    @cached_property
    def files(self) -> list[FileDiff]:
        """Every changed file but links and submodules."""
        base, candidate = self.change.base, self.change.candidate
        return [
            FileDiff(edit, read(base, edit.old), read(candidate, edit.new))
            for edit in self.change.edits
            if edit.regular
        ]

    @cached_property
    def own(self) -> list[FileDiff]:
        """The project's own files: neither vendored nor a test's data."""
        return [file for file in self.files if not is_vendored(file.path) and not is_fixture(file.path)]

    @cached_property
    def written(self) -> list[FileDiff]:
        """Its own files that people write, and that are small enough to lex."""
        return [
            file
            for file in self.own
            if not file.oversized and generator_in(file.old if file.edit.old else file.new) is None
        ]


def read(files: Files, path: str | None) -> Source:
    data = files.read(path) if path else None
    return Source(path or "", decode(data) if data and not is_binary(data) else "")
