"""Structured files, read so that a value of the wrong type costs only itself."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

from greengate.text import load_jsonc

Format = Literal["json", "toml", "toml 1.1", "yaml", "typed-yaml", "ini"]


class Table:
    """A mapping whose getters give an empty value where a key is absent or has the wrong type."""

    def __init__(self, data: object = None, complain: Callable[[str], None] | None = None, at: str = ""):
        self.data: Mapping[Any, Any] = data if isinstance(data, dict) else {}
        self._complain = complain
        self._at = at

    def __bool__(self) -> bool:
        return bool(self.data)

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def __iter__(self) -> Iterator[str]:
        return (key for key in self.data if isinstance(key, str))

    def get(self, key: str) -> Any:
        """The value as it is, for a key that may hold several types."""
        return self.data.get(key)

    def table(self, *keys: str) -> Table:
        """The table at the end of these keys."""
        found = self
        for key in keys:
            found = Table(found._typed(key, dict, "a table"), self._complain, f"{found._at}{key}.")
        return found

    def tables(self, key: str) -> list[Table]:
        """The tables in a list, less its other items."""
        items = self._typed(key, list, "a list") or ()
        return [Table(item, self._complain, f"{self._at}{key}.") for item in items if isinstance(item, dict)]

    def text(self, key: str) -> str:
        value = self._typed(key, (str, int, float), "a string")
        return "" if value is None else str(value)

    def texts(self, key: str) -> list[str]:
        """One string, or those in a list and in the lists that it holds."""
        value = self._typed(key, (str, list), "a list of strings")
        items = [value] if isinstance(value, str) else value or ()
        flat = (each for item in items for each in (item if isinstance(item, list) else [item]))
        return [item for item in flat if isinstance(item, str)]

    def strings(self) -> dict[str, str]:
        """The entries whose value is a string or a number."""
        return {key: str(self.data[key]) for key in self if isinstance(self.data[key], str | int | float)}

    def lenient(self) -> Table:
        """The same table, for a format so free that no type is a mistake."""
        return Table(self.data)

    def _typed(self, key: str, kind: type | tuple[type, ...], wanted: str) -> Any:
        value = self.data.get(key)
        if value is None or isinstance(value, kind):
            return value
        if self._complain:
            self._complain(f"`{self._at}{key}` should be {wanted}")
        return None


def format_of(path: str) -> Format:
    suffixes: dict[str, Format] = {"toml": "toml", "yml": "yaml", "yaml": "yaml", "ini": "ini", "cfg": "ini"}
    return suffixes.get(path.rpartition(".")[2], "json")


def parse(text: str, form: Format) -> dict[Any, Any]:
    """A file's top-level table. Raises ValueError, with one line that says what is wrong."""
    readers = {"json": load_jsonc, "toml": _toml, "yaml": _yaml, "typed-yaml": _typed_yaml, "ini": _ini}
    readers["toml 1.1"] = _newer_toml
    try:
        data = readers[form](text)
    except (ValueError, RecursionError) as error:
        name = form.removeprefix("typed-").upper()
        raise ValueError(f"not valid {name}: {' '.join(str(error).split())[:200]}") from error
    if not isinstance(data, dict):
        raise ValueError("its top level should be a table of keys and values")
    return data


def _toml(text: str) -> object:
    import tomllib

    # It would take quadratic time, and give tables too deep to compare.
    if re.search(r"(?<![\w.-])(?:[\w-]++\.){200}", text):
        raise ValueError("a key has more than 200 parts")
    return tomllib.loads(text)


def _newer_toml(text: str) -> object:
    """TOML 1.1, whose inline tables may take several lines."""
    import tomlkit

    try:
        return tomlkit.parse(text).unwrap()
    except tomlkit.exceptions.TOMLKitError as error:
        raise ValueError(str(error)) from error


def _yaml(text: str) -> object:
    from greengate import yaml_reader

    return yaml_reader.load(text)


def _typed_yaml(text: str) -> object:
    from greengate import yaml_reader

    return yaml_reader.load(text, typed=True)


def _ini(text: str) -> object:
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True, default_section="\0")
    try:
        parser.read_string(text)
    # An indented line after a key with no value raises AttributeError.
    except (configparser.Error, AttributeError) as error:
        line = getattr(error, "lineno", None)
        raise ValueError(f"line {line} is in no section" if line else "a line is not a setting") from error
    return {name: dict(parser[name]) for name in parser.sections()}
