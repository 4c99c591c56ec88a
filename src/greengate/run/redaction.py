"""Keeping secrets out of all that a run prints or stores."""

from __future__ import annotations

from functools import cached_property

from greengate import secrets
from greengate.model import Change
from greengate.text import decode, may_be_source


class Redactor:
    """Masks what looks like a secret, and any piece of one that a changed file holds: tools cut lines short."""

    def __init__(self, change: Change) -> None:
        self._change = change

    @cached_property
    def _sources(self) -> str:
        """The secrets in the changed files, each with the words around it that show it to be one."""
        found = []
        for edit in self._change.edits:
            data = self._change.candidate.read(edit.new) if edit.new else None
            text = decode(data) if data and may_be_source(data) else ""
            found += [text[max(0, secret.start - 80) : secret.end + 80] for secret in secrets.find(text)]
        return "\n".join(found)

    def __call__(self, text: str) -> str:
        return secrets.redact_known(text, self._sources) if text and self._sources else secrets.redact(text)
