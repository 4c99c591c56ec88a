"""Reading an LCOV or Cobertura report."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from greengate import globs
from greengate.model import Files
from greengate.tools.instrumenting import Coverage

#: The names that a file may go by, and its lines, each with how often it ran.
_Entry = tuple[list[str], list[tuple[str, str]]]


def parse(text: str, folder: str, files: Files) -> Coverage | None:
    """`folder` is where the tests ran. None for a report that names no file of the tree."""
    found: dict[str, dict[int, bool]] = {}
    try:
        for names, counts in _cobertura(text) if text.lstrip("\ufeff \n").startswith("<") else _lcov(text):
            if path := _locate(names, folder, files):
                lines = found.setdefault(path, {})
                for line, count in counts:
                    lines[int(line)] = lines.get(int(line), False) or float(count) > 0
    except (ValueError, ElementTree.ParseError):
        return None
    return found or None


def _lcov(text: str) -> Iterator[_Entry]:
    for section in re.split(r"(?m)^\ufeff?SF:", text)[1:]:
        yield [section.partition("\n")[0].strip()], re.findall(r"(?m)^DA:(\d+),(\d+)", section)


def _cobertura(text: str) -> Iterator[_Entry]:
    document = ElementTree.fromstring(text.lstrip("\ufeff \n"))
    sources = [(each.text or "").strip() for each in document.iter("source")]
    for each in document.iter("class"):
        name = each.get("filename", "")
        counts = [(line.get("number", ""), line.get("hits", "")) for line in each.iter("line")]
        yield [*(f"{source}/{name}" for source in sources if source), name], counts


def _locate(names: list[str], folder: str, files: Files) -> str | None:
    """A path may start at the folder, at the root, or anywhere above the root."""
    names = [name.replace("\\", "/") for name in names]
    for name in names:
        if name.startswith("/") or name[1:3] == ":/":
            parts = globs.join(".", name.lstrip("/")).split("/")
            guesses = ["/".join(parts[at:]) for at in range(len(parts))]
            guesses = [] if {"node_modules", "site-packages"} & set(parts) else guesses
        else:
            guesses = [globs.join(folder, name), globs.join(".", name)]
        if path := next((guess for guess in guesses if guess in files.paths), None):
            return path
    return None
