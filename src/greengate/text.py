"""Bytes to text, for files as people and their editors save them."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

_STRAY_ZEROS = 10
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[()][0-9A-B]|[@-Z\\^_])"
# An unclosed string or comment runs to its natural end, so that no position is scanned twice.
_JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_JSON_COMMENTS = rf"({_JSON_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_JSON_TRAILING_COMMAS = rf"({_JSON_STRING})|,(?=\s*+[\]}}])"


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, as text with `\\n` line ends."""
    return data.decode(json.detect_encoding(data), errors="replace").replace("\r\n", "\n")


def is_binary(data: bytes) -> bool:
    """git's test, a zero byte near the start, except that UTF-16 and UTF-32 are text."""
    start = data[:8000]
    # The cut may have split the last character.
    return b"\0" in start and re.search("[\0-\x08\ufffd]", decode(start).removesuffix("\ufffd")) is not None


def may_be_source(data: bytes) -> bool:
    """Source code may hold a zero byte in a string, which has git call it binary."""
    return not is_binary(data) or data.count(b"\0") <= _STRAY_ZEROS


def lines_of(data: bytes | None) -> list[str]:
    """A file's lines, numbered as git numbers them: only a line feed ends one."""
    return decode(data).removesuffix("\n").split("\n") if data else []


def strip_colours(text: str) -> str:
    return re.sub(_ESCAPES, "", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Text that can be encoded and cannot steer a terminal. Keeps line feeds and tabs."""
    return re.sub(
        "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda odd: f"\\x{ord(odd[0]) & 0xFF:02x}", text
    )


def one_line(text: str) -> str:
    """A name or a command, printable, that cannot start a line of its own."""
    return printable(text).replace("\n", "\\n")


def load_jsonc(text: str, **hooks: Any) -> Any:
    """JSON that may hold comments and trailing commas. An error's line and column are the text's own.

    The libraries do not fit: json5 and pyjson5 accept what these files' readers refuse (bare keys, single quotes),
    and json-with-comments reports the wrong line after a block comment and takes 14 s on a 40 kB unclosed string.
    """

    def blank(match: re.Match[str]) -> str:
        return match[1] or re.sub(r"[^\n]", " ", match[0])

    return json.loads(re.sub(_JSON_TRAILING_COMMAS, blank, re.sub(_JSON_COMMENTS, blank, text)), **hooks)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 3) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
