"""Windows' shell."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence


def in_shell(line: str) -> tuple[str, ...]:
    return os.environ.get("COMSPEC", "cmd.exe"), "/d", "/s", "/c", line


def quote(words: Sequence[str]) -> str:
    return " ".join(word if re.fullmatch(r"[\w@+=:./-]+", word) else _quoted(word) for word in words)


def _quoted(word: str) -> str:
    """Quotes do not stop `%NAME%`, so each `%` stands outside them. `""` leaves cmd.exe inside them."""
    pieces = (
        re.sub(r'(?<!\\)(\\++)(?="|\Z)', r"\1\1", piece).replace('"', '""') for piece in word.split("%")
    )
    return "^%".join(f'"{piece}"' if piece else "" for piece in pieces) or '""'
