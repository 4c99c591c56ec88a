"""A base, and following its paths and lines through the change."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cache, cached_property

from greengate.model import Change, Edit, Files, Finding, Profile, Revision
from greengate.text import lines_of
from greengate.values import frozen


class LineMap:
    def __init__(self, change: Change) -> None:
        self.change = change
        self._by_old = {edit.old: edit for edit in change.edits if edit.old}
        self._by_new = {edit.new: edit for edit in change.edits if edit.new}
        self.old_lines = cache(
            lambda path: [] if self.is_large(self.forward(path)) else _lines(change.base, path)
        )
        self.new_lines = cache(lambda path: [] if self.is_large(path) else _lines(change.candidate, path))

    def forward(self, path: str | None) -> str | None:
        """What a file of the base is now called. A deleted one keeps its name."""
        edit = self._by_old.get(path or "")
        return edit.new if edit and edit.new else path

    def backward(self, path: str | None) -> str | None:
        """What a file was called on the base; None if it is new."""
        edit = self._by_new.get(path or "")
        return edit.old if edit else path

    def is_large(self, path: str | None) -> bool:
        """Whether the change edits it, and it is too large for its lines to be followed."""
        edit = self._by_new.get(path or "") or self._by_old.get(path or "")
        return edit is not None and edit.is_large

    def is_edited(self, path: str | None) -> bool:
        return path in self._by_new

    def was_edited(self, path: str | None) -> bool:
        return path in self._by_old

    def follow(self, path: str | None, line: int) -> int | None:
        """Where a line of the base now is; None if it changed."""
        edit = self._by_old.get(path or "")
        if edit is None:
            return line
        if edit.new is None:
            return None
        at = bisect_right(edit.hunks, line, key=lambda hunk: hunk.old.start) - 1
        if at < 0:
            return line
        hunk = edit.hunks[at]
        return None if line in hunk.old else line + hunk.new.stop - hunk.old.stop

    def old_hunk(self, path: str | None, line: int) -> int | None:
        """The number of the hunk that removed this line."""
        return _hunk_holding(self._by_old.get(path or ""), line, "old")

    def new_hunk(self, path: str | None, line: int) -> int | None:
        return _hunk_holding(self._by_new.get(path or ""), line, "new")

    def is_added(self, path: str | None, line: int | None) -> bool:
        edit = self._by_new.get(path or "")
        return edit is not None and (edit.old is None or self.new_hunk(path, line or 0) is not None)

    def is_on_changed_line(self, finding: Finding) -> bool:
        return self.is_added(finding.path, finding.line)


@frozen
class Base:
    """A tree that the candidate is compared with."""

    revision: Revision
    change: Change
    #: The base's own checks, whose commands the change may have altered. Asked only for a red check.
    profile: Callable[[], Profile]
    #: When the change began. What was generated earlier holds none of it.
    began_ns: Callable[[], int]

    @cached_property
    def lines(self) -> LineMap:
        return LineMap(self.change)


def _lines(files: Files, path: str | None) -> list[str]:
    return lines_of(files.read(path)) if path else []


def _hunk_holding(edit: Edit | None, line: int, side: str) -> int | None:
    if edit is None:
        return None
    at = bisect_right(edit.hunks, line, key=lambda hunk: getattr(hunk, side).start) - 1
    return at if at >= 0 and line in getattr(edit.hunks[at], side) else None
