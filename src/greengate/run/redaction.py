"""Keeping secrets out of all that a run prints or stores."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from greengate import secrets
from greengate.model import Change
from greengate.text import decode, may_be_source

_SETTING = r"""(?m)^[ \t]*+(?:export )?(\w++) ?= ?(?:"([^"\n]*)"|'([^'\n]*)'|(\S*))"""


class Redactor:
    """Masks what looks like a secret, and any piece of one that the checks can come by: tools cut lines short."""

    def __init__(self, change: Change, root: Path) -> None:
        self._change = change
        self._root = root

    @cached_property
    def _known(self) -> secrets.Known:
        variables = [*os.environ.items(), *self._of_env_files()]
        return secrets.Known([*secrets.in_variables(variables), *self._of_changed_files()])

    def _of_env_files(self) -> Iterator[tuple[str, str]]:
        """Tests load these by themselves. Those that git tracks hold no real values."""
        for name in os.listdir(self._root):
            file = self._root / name
            is_private = name.startswith(".env") and name not in self._change.base.paths
            if is_private and file.is_file() and os.access(file, os.R_OK):
                for key, *values in re.findall(_SETTING, decode(file.read_bytes())):
                    yield key, "".join(values)

    def _of_changed_files(self) -> Iterator[str]:
        for edit in self._change.edits:
            data = self._change.candidate.read(edit.new) if edit.new and not edit.is_large else None
            text = decode(data) if data and may_be_source(data) else ""
            parts = (part for secret in secrets.find(text, is_code=True) for part in secret.parts)
            yield from (text[start:end] for start, end in parts if end - start >= 8)

    def __call__(self, text: str) -> str:
        return text and secrets.redact(text, self._known)
