"""The places that settings come from, each read into one nested table."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, Literal

from greengate.errors import GreengateError
from greengate.model import Kind
from greengate.text import decode, load_jsonc
from greengate.values import frozen

Table = dict[str, Any]
Form = Literal["toml", "pyproject", "green-loop", "dotted"]

#: The repository's files, the weakest first.
PROJECT_FILES: Mapping[str, Form] = {
    ".pi-green-loop.json": "green-loop",
    "pi-green-loop.json": "green-loop",
    "pyproject.toml": "pyproject",
    "greengate.toml": "toml",
}
VARIABLES = {"GREENGATE_TIMEOUT": "timeout", "GREENGATE_JOBS": "jobs", "GREENGATE_STRICT": "strict"}
SIZE_LIMIT = 1024 * 1024
NESTING_LIMIT = 16


@frozen
class Layer:
    #: How a message names it.
    origin: str
    form: Form
    content: bytes

    def table(self) -> Table:
        if len(self.content) > SIZE_LIMIT:
            raise GreengateError(f"{self.origin} is over 1 MiB.", "Is it the right file?")
        try:
            table = _READERS[self.form](decode(self.content))
            _refuse_odd(table, NESTING_LIMIT)
        except RecursionError:
            raise GreengateError(
                f"{self.origin} nests more than {NESTING_LIMIT} deep.", "Flatten it."
            ) from None
        except ValueError as error:
            raise GreengateError(
                f"{self.origin} cannot be read: {error}.", "Fix the file, and run again."
            ) from None
        return table


def project_layers(read: Callable[[str], bytes | None]) -> list[Layer]:
    found = [(name, form, read(name)) for name, form in PROJECT_FILES.items()]
    return [
        Layer(name, form, content)
        for name, form, content in found
        if content is not None and (form != "pyproject" or _mentions_our_table(content))
    ]


def dotted_layer(origin: str, values: Mapping[str, object]) -> list[Layer]:
    """A layer of `review.stub`-style keys, or none if there are no values."""
    return [Layer(origin, "dotted", json.dumps(values).encode())] if values else []


def environment_layers(variables: Mapping[str, str]) -> list[Layer]:
    given = [(name, key) for name, key in VARIABLES.items() if variables.get(name)]
    return [
        layer for name, key in given for layer in dotted_layer(name, {key: parse_value(variables[name], key)})
    ]


def parse_value(text: str, key: str) -> object:
    """A value as it is typed on a command line: JSON's numbers, booleans and lists, else a string."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    is_program = key.endswith(".command") and not isinstance(value, list)  # `true` is one.
    return text if value is None or is_program else value


def key_path(key: str) -> list[str]:
    """The parts of a dotted key. A check's id may itself hold dots."""
    if key.startswith("checks.") and key.count(".") > 1:
        return ["checks", *key.removeprefix("checks.").rsplit(".", 1)]
    return key.split(".")


def merge(weaker: Table, stronger: Table) -> Table:
    """Tables merge key by key and checks by id; any other value is replaced."""
    merged = dict(weaker)
    for key, value in stronger.items():
        if key == "checks":
            by_id = {entry["id"]: entry for entry in weaker.get(key, ())}
            for entry in value:
                by_id[entry["id"]] = by_id.get(entry["id"], {}) | entry
            value = list(by_id.values())
        elif isinstance(value, dict) and isinstance(weaker.get(key), dict):
            value = merge(weaker[key], value)
        merged[key] = value
    return merged


def _mentions_our_table(content: bytes) -> bool:
    """A project whose manifest is broken, and holds no settings of ours, must still be checked."""
    lines = (re.sub("[ \t\"']", "", line) for line in decode(content).split("\n") if "greengate" in line)
    openings = ("tool.greengate", "greengate=", "greengate.")
    return any(line.lstrip("[").startswith(openings) or line.startswith("tool={") for line in lines)


def _refuse_odd(value: object, room: int) -> None:
    if room < 0:
        raise RecursionError
    if isinstance(value, str) and "\0" in value:
        raise ValueError("no command or path can hold the character U+0000")
    if isinstance(value, str) and "\ufffd" in value:
        raise ValueError("a value holds bytes that are not UTF-8; save the file as UTF-8")
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _refuse_odd(child, room - 1)


def _toml(text: str) -> Table:
    import tomllib

    return tomllib.loads(text)


def _pyproject(text: str) -> Table:
    tools = _toml(text).get("tool")
    table = tools.get("greengate", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise ValueError("`tool.greengate` must be a table")
    return table


def _green_loop(text: str) -> Table:
    given = load_jsonc(text)
    entries = given.get("checks", []) if isinstance(given, dict) else None
    if not isinstance(entries, list) or not all(isinstance(e, dict) and "command" in e for e in entries):
        raise ValueError("`checks` must be a list of objects, each with a `command`")
    checks = [_green_loop_check(entry) for entry in entries]
    return {"checks": checks, "detect": not checks, **_timeout(given)}


def _green_loop_check(entry: Table) -> Table:
    name = entry.get("id") or entry.get("name") or entry.get("kind") or entry["command"]
    kind = entry.get("kind", name)
    renamed = {
        ours: entry[theirs] for theirs, ours in (("cwd", "dir"), ("enabled", "enabled")) if theirs in entry
    }
    return {
        "id": name,
        "kind": kind if kind in tuple(Kind) and kind != Kind.MESSAGE else "lint",
        "command": entry["command"],
        **renamed,
    }


def _timeout(table: Table) -> Table:
    if "timeoutMs" not in table:
        return {}
    if not isinstance(table["timeoutMs"], int | float):
        raise ValueError("`timeoutMs` must be a number")
    return {"timeout": table["timeoutMs"] / 1000}


def _dotted(text: str) -> Table:
    table: Table = {}
    for key, value in json.loads(text).items():
        path = key_path(key)
        if path[0] == "checks":
            if len(path) != 3:
                raise ValueError("a check's key is written `checks.ID.KEY`")
            path, value = ["checks"], [{"id": path[1], path[2]: value}]
        for part in reversed(path):
            value = {part: value}
        table = merge(table, value)
    return table


_READERS: Mapping[Form, Callable[[str], Table]] = {
    "toml": _toml,
    "pyproject": _pyproject,
    "green-loop": _green_loop,
    "dotted": _dotted,
}
