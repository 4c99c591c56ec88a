"""Finds the files of each ecosystem by name, and imports one only when it is asked for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

_PACKAGE = "greengate.ecosystems"
FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "ecosystems")


@cache
def names(part: str = "detect") -> tuple[str, ...]:
    """The ecosystems that have this module, such as `tools` or `parsers.ruff`."""
    return tuple(name for name in _folders() if has(name, part))


@cache
def _folders() -> tuple[str, ...]:
    package = import_module(_PACKAGE)
    others = sorted({*os.listdir(FOLDER)} - {*package.FIRST, *package.LAST, "__init__.py", "__pycache__"})
    return (*package.FIRST, *others, *package.LAST)


def has(name: str, part: str) -> bool:
    return os.path.exists(os.path.join(FOLDER, name, *part.split(".")) + ".py")


def load(name: str, part: str) -> Any:
    return import_module(f"{_PACKAGE}.{name}.{part}")


def each(part: str) -> Iterator[Any]:
    """This module of every ecosystem that has it."""
    return (load(name, part) for name in _folders() if has(name, part))


@cache
def lists() -> tuple[tuple[str, str, tuple[str, ...]], ...]:
    """Each line of each `names.txt`, as ecosystem, key and words. Reading them all costs less than one import."""
    found = []
    for name in names():
        with suppress(FileNotFoundError), open(os.path.join(FOLDER, name, "names.txt"), "rb") as file:
            lines = (line.partition(": ") for line in file.read().decode().splitlines())
            found += [(name, key, tuple(words.split())) for key, _, words in lines]
    return tuple(found)


@cache
def listed(key: str) -> tuple[str, ...]:
    """The words that all ecosystems list under this key."""
    return tuple(word for _, each, words in lists() if each == key for word in words)


def commands(kind: str) -> dict[str, str]:
    """The command of each `KIND NAME: COMMAND` line, by its name."""
    found = ((key.partition(" "), words) for _, key, words in lists())
    return {name: " ".join(words) for (first, _, name), words in found if first == kind}
