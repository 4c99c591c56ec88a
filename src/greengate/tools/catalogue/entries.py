"""Shorthands for writing entries."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from greengate.tools.tool import Argv


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def argv(text: str) -> Argv:
    return tuple(text.split())


def narrowing(module: str, name: str) -> Callable[..., Argv | None]:
    """A function of `tools.related`, imported when it is first called."""

    def call(*arguments: object) -> Argv | None:
        found: Argv | None = getattr(import_module(f"greengate.tools.related.{module}"), name)(*arguments)
        return found

    return call
