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
_STRAY_ZEROS = 10
_CONTROLS = r"[\x00-\x08\x0e-\x1f]"
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[()][0-9A-B]|[@-Z\\^_])"
# An unclosed string or comment runs to its natural end, so that no position is scanned twice.
_JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_JSON_COMMENTS = rf"({_JSON_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_JSON_TRAILING_COMMAS = rf"({_JSON_STRING})|,(?=\s*+[\]}}])"


def decode(data: bytes) -> str:
    """Text with `\\n` line ends. Honours a byte-order mark; what is not UTF-8 is read as Windows-1252."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    data, wide = _split_wide(data) if encoding.startswith("utf-8") else (data, "")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252" if encoding == "utf-8" else encoding, errors="replace")
    return (text + wide).replace("\r\n", "\n")


def is_binary(data: bytes) -> bool:
    is_marked = any(data.startswith(mark) for mark, _ in _MARKS)
    return b"\0" in data[:8000] and not is_marked and not _split_wide(data)[1]


def may_be_source(data: bytes) -> bool:
    """Source code may hold a zero byte in a string, which has git call it binary."""
    return not is_binary(data) or data.count(b"\0") <= _STRAY_ZEROS


def _split_wide(data: bytes) -> tuple[bytes, str]:
    """Takes off an end in UTF-16 with no mark: a whole file, or what PowerShell's `>>` added to one."""
    zero = data.find(b"\0")
    for start, encoding in ((zero - 1, "utf-16-le"), (zero, "utf-16-be")) if zero >= 0 else ():
        sample = data[start : start + 2000].decode(encoding, errors="ignore")
        is_text = sum(map(str.isascii, sample)) > len(sample) / 2 > 1
        has_controls = re.search(_CONTROLS, data[: min(start, 8000)].decode("latin-1") + sample)
        if start >= 0 and (len(data) - start) % 2 == 0 and is_text and not has_controls:
            head = data[:start].removesuffix(codecs.BOM_UTF16_LE)
            return head, data[start:].decode(encoding, errors="replace")
    return data, ""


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
