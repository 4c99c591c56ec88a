"""Editing another program's settings file, and keeping all that is not ours."""

from __future__ import annotations

import codecs
import json
import re
from pathlib import Path
from typing import Any, TypeVar

from greengate.commands.files import changing
from greengate.errors import GreengateError
from greengate.store import saving
from greengate.text import decode

T = TypeVar("T")


class JsonSettings:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._original = path.read_bytes() if path.exists() else b""
            self.values: dict[str, Any] = self._parsed()
        except (OSError, ValueError, RecursionError) as error:
            raise self._refusal(str(error)) from None
        if not isinstance(self.values, dict):
            raise self._refusal("it is not a JSON object")

    def part(self, table: dict[str, Any], key: str, kind: type[T]) -> T:
        """The list or object under a key, made if need be."""
        value = table.setdefault(key, kind())
        if not isinstance(value, kind):
            raise self._refusal(f"`{key}` is not {'a list' if kind is list else 'an object'}")
        return value

    def save(self) -> bool:
        """Write it with its own indentation, line ends and mode. False if nothing has changed."""
        if self.values == self._parsed():
            return False
        indent = re.search(r"\n([ \t]+)", decode(self._original))
        text = json.dumps(self.values, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
        newline = "\r\n" if b"\r\n" in self._original else "\n"
        encoding = "utf-8-sig" if self._original.startswith(codecs.BOM_UTF8) else "utf-8"
        with changing(self.path):
            self.path.resolve().parent.mkdir(parents=True, exist_ok=True)
            saving.replace(self.path, text.replace("\n", newline).encode(encoding, "backslashreplace"))
        return True

    def _parsed(self) -> Any:
        return json.loads(decode(self._original).strip() or "{}")

    def _refusal(self, why: str) -> GreengateError:
        return GreengateError(
            f"{self.path} cannot be read: {why}.", "Fix the file, and run again. Nothing was changed."
        )
