"""Jupyter notebooks: the lines of each cell, and where each stands in the `.ipynb` file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from greengate.text import decode
from greengate.values import frozen

SUFFIX = ".ipynb"
SIZE_LIMIT = 32 * 1024 * 1024
#: Of its cells and outputs. Each takes some 400 bytes of memory.
LINE_LIMIT = 500_000
_STRING = r'"(?:[^"\\]++|\\.)*+"'


class Line(NamedTuple):
    text: str
    #: Its line in the `.ipynb` file, which other lines may share.
    in_file: int
    #: Counted from 1, over cells of every type.
    cell: int
    #: None in an output.
    in_cell: int | None
    is_code: bool


@frozen
class Notebook:
    #: Of each cell's source, and of its outputs that are text.
    lines: tuple[Line, ...]
    #: What a file of its language ends in.
    suffix: str

    def line_at(self, cell: int, in_cell: int) -> Line | None:
        """Past the end of a cell, its last line."""
        source = [line for line in self.lines if line.cell == cell and line.in_cell]
        return source[min(in_cell, len(source)) - 1] if source else None

    def code_cells(self) -> list[list[Line]]:
        code = (line for line in self.lines if line.is_code)
        return [list(lines) for _, lines in groupby(code, lambda line: line.cell)]


def has_too_many_lines(data: bytes) -> bool:
    strings = (data.count(b'"') - data.count(b'\\"')) // 2
    return max(strings, data.count(b"\\n")) > LINE_LIMIT


@lru_cache(maxsize=2)
def read(data: bytes) -> Notebook | None:
    """None for what is no notebook, or is too large."""
    if len(data) > SIZE_LIMIT or has_too_many_lines(data):
        return None
    try:
        document = _loaded(decode(data))
        # Before version 4 of the format, cells are in a worksheet.
        cells = document["cells"] if "cells" in document else document["worksheets"][0]["cells"]
        if not isinstance(cells, list):
            return None
        lines = tuple(line for number, cell in enumerate(cells, 1) for line in _lines(cell, number))
        return Notebook(lines, _suffix(document.get("metadata") or {}))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _loaded(text: str) -> Any:
    """`json` tells no positions, so each string that is a value gets its line's number put before it."""
    line, counted = 1, 0

    def numbered(string: re.Match[str]) -> str:
        nonlocal line, counted
        line += text.count("\n", counted, string.start())
        counted = string.start()
        return string[0] if string[1] else f'"{line} {string[0][1:]}'

    return json.loads(re.sub(rf"{_STRING}(\s*+:)?|\"(?s:.*)()", numbered, text))


def _plain(value: object) -> str:
    return value.partition(" ")[2] if isinstance(value, str) else ""


def _suffix(metadata: Any) -> str:
    info, kernel = (metadata.get(key) or {} for key in ("language_info", "kernelspec"))
    name = _plain(kernel.get("language")) or _plain(info.get("name")) or "python"
    return ".py" if name.lower().startswith("python") else _plain(info.get("file_extension")) or ".txt"


def _lines(cell: Any, number: int) -> Iterator[Line]:
    # VS Code lets a cell have a language of its own.
    language = _plain((cell.get("metadata") or {}).get("vscode", {}).get("languageId")) or "python"
    is_code = _plain(cell["cell_type"]) == "code" and language == "python"
    for in_cell, (in_file, text) in enumerate(_split(cell.get("source", cell.get("input", []))), 1):
        yield Line(text, in_file, number, in_cell, is_code)
    for output in cell.get("outputs") or ():
        shown = [value for kind, value in output.get("data", {}).items() if kind.startswith("text/")]
        for value in (output.get("text", []), *shown):
            yield from (Line(text, in_file, number, None, False) for in_file, text in _split(value))


def _split(value: Any) -> Iterator[tuple[int, str]]:
    """Text is one string or a list of them, and a line may be spread over several."""
    start, pending = 0, ""
    for string in [value] if isinstance(value, str) else value:
        number, _, text = string.partition(" ")
        *ended, rest = text.split("\n")
        for part in ended:
            yield start or int(number), (pending + part).removesuffix("\r")
            start, pending = 0, ""
        if rest:
            start, pending = start or int(number), pending + rest
    if pending:
        yield start, pending
