"""Finds the files of each ecosystem by name, and imports one only when it is asked for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any

_PACKAGE = "greengate.ecosystems"
FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "ecosystems")


@cache
def names(part: str = "detect") -> tuple[str, ...]:
    """The ecosystems that have this module, such as `tools` or `parsers.ruff`."""
    package = import_module(_PACKAGE)
    others = sorted({*os.listdir(FOLDER)} - {*package.FIRST, *package.LAST})
    file = os.path.join(*part.split(".")) + ".py"
    ordered = (*package.FIRST, *others, *package.LAST)
    return tuple(name for name in ordered if os.path.exists(os.path.join(FOLDER, name, file)))


def load(name: str, part: str) -> Any:
    return import_module(f"{_PACKAGE}.{name}.{part}")


def each(part: str) -> Iterator[Any]:
    """This module of every ecosystem that has it."""
    return (load(name, part) for name in names(part))
