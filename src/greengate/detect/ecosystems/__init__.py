"""One module for each ecosystem, with its entry in `ECOSYSTEM`."""

from __future__ import annotations

from importlib import import_module

from greengate.detect.ecosystem import Ecosystem
from greengate.tools.catalogue import FAMILIES

#: Each family of tools is named for its ecosystem. Make is last: it only adds what the others have not found.
NAMES: tuple[str, ...] = (*FAMILIES, "make")


def find(name: str) -> Ecosystem:
    """The ecosystem of this name. Only its own module is loaded."""
    if name not in NAMES:
        raise KeyError(name)
    ecosystem: Ecosystem = import_module(f"{__name__}.{name}").ECOSYSTEM
    return ecosystem


def every() -> list[Ecosystem]:
    return [find(name) for name in NAMES]
