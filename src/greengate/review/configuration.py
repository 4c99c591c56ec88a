"""A checker's configuration file, of any syntax, as a flat set of settings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from greengate.review.languages import name_of
from greengate.review.source import COMMENT, Source

_SCRIPT_TOKEN = r"""[\w$@/.-]++|"[^"\n]*+"|'[^'\n]*+'|[\[\]{}:,]"""
#: More than any configuration holds; YAML's aliases can make a small file unfold without end.
_MOST, _DEEPEST = 20_000, 40


class Setting(NamedTuple):
    """One value under its keys. A list gives one for each member, with no key for its position."""

    keys: tuple[str, ...]
    value: str

    @property
    def key(self) -> str:
        """The last key, spelt as all syntaxes would agree: `noimplicitany`, `failunder`."""
        return plain(self.keys[-1]) if self.keys else ""

    def is_under(self, *keys: str) -> bool:
        return any(plain(key) in keys for key in self.keys)


def plain(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "")


def settings_in(source: Source) -> list[Setting] | None:
    """None if the file cannot be read; its own checker will say why."""
    if source.language == "typescript":
        return list(islice(_of_script(source), _MOST))
    data = parsed(source)
    return None if data is None else [each for each in islice(_flattened(data, ()), _MOST) if each]


def parsed(source: Source) -> dict[str, Any] | None:
    """The table at the top of a JSON, TOML, YAML or INI file; None if it cannot be read."""
    from greengate.detect.manifest import parse

    name, text = name_of(source.path), source.text
    try:
        if not text.strip():
            return {}
        if name.endswith(".toml"):
            return parse(text, "toml")
        if name.endswith((".yml", ".yaml", ".neon", ".neon.dist")):
            return parse(text.expandtabs(4), "yaml")
        if text.lstrip().startswith(("{", "/")):
            return parse(text, "json")
        # A .shellcheckrc has no section, and an INI file's lists are words in a string.
        # configparser takes quadratic time on a run of blanks.
        return {
            section: {
                key: re.findall(r"[^\s,\"']+", re.sub("#.*", "", value or "")) for key, value in keys.items()
            }
            for section, keys in parse("[top]\n" + re.sub(r"(?<=\S)[ \t]++", " ", text), "ini").items()
        }
    except ValueError:
        return None


def _flattened(data: object, keys: tuple[str, ...], depth: int = 0) -> Iterator[Setting | None]:
    """With a None for each table and list, so that a caller's limit counts those too."""
    if isinstance(data, dict | list):
        yield None
        if depth > _DEEPEST:
            return
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _flattened(value, (*keys, str(key)), depth + 1)
    elif isinstance(data, list):
        for member in data:
            yield from _flattened(member, keys, depth + 1)
    else:
        yield Setting(keys, str(data).lower() if isinstance(data, bool) else str(data))


def _of_script(source: Source) -> Iterator[Setting]:
    """The literal values in a JavaScript file's objects. Nothing is evaluated."""
    tokens = [
        token[0]
        for number, line in enumerate(source.lines, 1)
        for token in re.finditer(_SCRIPT_TOKEN, line)
        if source.roles(number)[token.start()] != COMMENT
    ]
    # For each open bracket: the bracket, and the key whose value is being read inside it.
    stack = [["", ""]]
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token in ("{", "["):
            stack.append([token, ""])
        elif token in ("}", "]"):
            del stack[max(len(stack) - 1, 1) :]
        elif token == ",":
            stack[-1][1] = ""
        elif following == ":":
            stack[-1][1] = token.strip("\"'")
        elif re.match(r"[\"'\d]|true$|false$", token) and (stack[-1][1] or stack[-1][0] == "["):
            yield Setting(tuple(key for _, key in stack[:_DEEPEST] if key), token.strip("\"'"))
