"""The catalogue: every ecosystem's tools, by name."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from greengate.tools import registry
from greengate.tools.tool import Tool


@cache
def family(name: str) -> Mapping[str, Tool]:
    """The tools of one ecosystem."""
    tools: tuple[Tool, ...] = registry.load(name, "tools").TOOLS if name in registry.names("tools") else ()
    return {tool.name: tool for tool in tools}


@cache
def find(name: str) -> Tool:
    return family(family_of(name))[name]


def every() -> list[Tool]:
    return [tool for each in registry.names("tools") for tool in family(each).values()]


def family_of(name: str) -> str:
    """The ecosystem of a tool. They load in order, so the common ones cost no more than themselves."""
    for each in registry.names("tools"):
        if name in family(each):
            return each
    raise KeyError(name)
