"""Shorthands for writing entries."""

from __future__ import annotations

from collections.abc import Callable

from greengate.tools import registry
from greengate.tools.instrumenting import Instrumented, Wanted
from greengate.tools.tool import Argv


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def argv(text: str) -> Argv:
    return tuple(text.split())


def narrowing(ecosystem: str, name: str) -> Callable[..., Argv | None]:
    """A function of the ecosystem's `selection.py`, imported when it is first called."""

    def call(*arguments: object) -> Argv | None:
        found: Argv | None = getattr(registry.load(ecosystem, "selection"), name)(*arguments)
        return found

    return call


def instrumenting(ecosystem: str, name: str) -> Callable[[Wanted], Instrumented | None]:
    """The same for a function of its `instrumenting.py`."""
    return lambda wanted: getattr(registry.load(ecosystem, "instrumenting"), name)(wanted)
