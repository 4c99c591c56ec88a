"""The files that say what is installed. Git may ignore them, so they are read where they lie."""

from __future__ import annotations

from pathlib import Path

from greengate.detect.manifest import Format, Table, format_of, parse
from greengate.text import decode


def text_of(path: Path) -> str:
    """Empty if there is no such file, or it cannot be read."""
    try:
        return decode(path.read_bytes()) if path.is_file() else ""
    except OSError:
        return ""


def table_of(path: Path, form: Format | None = None) -> Table:
    """Empty if the file is absent or broken. Detection says so of a manifest, and a tool of its own files."""
    text = text_of(path)
    try:
        return Table(parse(text, form or format_of(path.name)) if text else None)
    except ValueError:
        return Table()
