"""What we know of each tool, as data."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from greengate.tools.catalogue import FAMILIES
from greengate.tools.tool import Tool


@cache
def family(name: str) -> Mapping[str, Tool]:
    tools: tuple[Tool, ...] = import_module(f"greengate.tools.catalogue.{name}").TOOLS
    return {tool.name: tool for tool in tools}


@cache
def find(name: str) -> Tool:
    """The entry of this name. Families load in order, so the common ones cost no more than themselves."""
    for each in FAMILIES:
        if tool := family(each).get(name):
            return tool
    raise KeyError(name)


def every() -> list[Tool]:
    return [tool for each in FAMILIES for tool in family(each).values()]


def family_of(name: str) -> str:
    return next(each for each in FAMILIES if name in family(each))
