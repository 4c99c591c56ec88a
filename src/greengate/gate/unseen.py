"""What the work tree holds and its snapshot does not: files that were left out, or written since."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from greengate import globs
from greengate.gate.request import Request, Terms
from greengate.gate.subject import Subject
from greengate.repo.snapshot import UNTRACKED_SIZE_LIMIT
from greengate.run.reach import Reach
from greengate.run.syntax.files import language_of
from greengate.text import some_of
from greengate.values import frozen

_TOO_LARGE = f"Not checked, being untracked and over {UNTRACKED_SIZE_LIMIT >> 20} MiB"


@frozen
class Unseen:
    request: Request
    subject: Subject
    terms: Terms
    #: While the checks ran.
    written: Sequence[str]
    #: What each check that ran in the work tree reads.
    reaches: Sequence[Reach]

    def gaps(self) -> Iterator[str]:
        """Where a check would have judged such a file."""
        if self._rewritten:
            yield (
                f"{some_of(self._rewritten)} changed while the checks ran, by a check or by an edit; nothing "
                "was undone. Run again, and give a check that rewrites files its read-only form."
            )
        if sources := list(filter(self._is_source, self._large)):
            yield f"{_TOO_LARGE}: {some_of(sources)}. `git add` it, or list it in .gitignore or `ignore`."

    def notes(self) -> Iterator[str]:
        if others := sorted(set(self.written) - set(self._rewritten)):
            yield f"{some_of(others)} appeared or changed while the checks ran; nothing was undone."
        if data := [path for path in self._large if not self._is_source(path)]:
            yield f"{_TOO_LARGE}: {some_of(data)}."
        if nested := [path for path in self._left_out if path.endswith("/")]:
            yield f"Not checked, being repositories of their own: {some_of(nested)}."

    @cached_property
    def _rewritten(self) -> list[str]:
        held = (path for path in self.written if path in self.subject.tree.paths)
        return [path for path in held if any(reach.reads(path) for reach in self.reaches)]

    @cached_property
    def _left_out(self) -> list[str]:
        if self.request.staged or self.request.head:  # No untracked file is part of those.
            return []
        is_ignored = globs.gitignore(self.terms.settings.ignore)
        return [p for p in self.subject.snapshot.left_out if self.subject.in_scope(p) and not is_ignored(p)]

    @property
    def _large(self) -> list[str]:
        return [path for path in self._left_out if not path.endswith("/")]

    def _is_source(self, path: str) -> bool:
        profile = self.terms.profile
        return bool(language_of(path)) or any(Reach(each, profile).judges(path) for each in profile.checks)
