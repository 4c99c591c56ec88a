"""Bytes to text, for files as people and their editors save them."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Sequence
from typing import Any

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[()][0-9A-B]|[@-Z\\^_])"
# An unclosed string or comment runs to its natural end, so that no position is scanned twice.
_JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_JSON_COMMENTS = rf"({_JSON_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_JSON_TRAILING_COMMAS = rf"({_JSON_STRING})|,(?=\s*+[\]}}])"


def decode(data: bytes) -> str:
    """Text with `\\n` line ends. Honours a byte-order mark; what is not UTF-8 is read as Windows-1252."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252" if encoding == "utf-8" else encoding, errors="replace")
    return text.replace("\r\n", "\n")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not any(data.startswith(mark) for mark, _ in _MARKS)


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


def load_jsonc(text: str) -> Any:
    """JSON that may hold comments and trailing commas. An error's line and column are the text's own."""

    def blank(match: re.Match[str]) -> str:
        return match[1] or re.sub(r"[^\n]", " ", match[0])

    return json.loads(re.sub(_JSON_TRAILING_COMMAS, blank, re.sub(_JSON_COMMENTS, blank, text)))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 3) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
