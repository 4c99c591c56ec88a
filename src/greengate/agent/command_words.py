"""The words of a shell command that may be paths. Not a parser: a word that is none only costs a look at the disk."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_WORDS = r"\"([^\"\n]*)\"|'([^'\n]*)'|((?:\\ |[^\s\"'=;&|<>()`])++)|([;&|(\n])"
_LONGEST = 1024


class Word(NamedTuple):
    #: With `~` expanded.
    text: str
    is_quoted: bool
    #: The first word of its command.
    program: str
    #: Where that runs, after each `cd` before it.
    folder: str

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.text)


def words_of(command: str, folder: str, most: int) -> Iterator[Word]:
    program = ""
    for found in islice(re.finditer(_WORDS, command), most):
        text = found[1] or found[2] or (found[3] or "").replace("\\ ", " ")
        is_argument = bool(program)
        program = "" if found[4] else program or text
        if text and not text.startswith("-") and len(text) <= _LONGEST and "\0" not in text:
            word = Word(os.path.expanduser(text), not found[3], program, folder)
            yield word
            if is_argument and program in ("cd", "pushd") and os.path.isdir(word.path):
                folder = os.path.normpath(word.path)
