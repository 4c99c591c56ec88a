"""The ecosystems, by name."""

from __future__ import annotations

from greengate.detect.ecosystem import Ecosystem, Runtime
from greengate.tools import registry

NAMES = registry.names()


def find(name: str) -> Ecosystem:
    """The ecosystem of this name. Only its own module is loaded."""
    if name not in NAMES:
        raise KeyError(name)
    ecosystem: Ecosystem = registry.load(name, "detect").ECOSYSTEM
    return ecosystem


def every() -> list[Ecosystem]:
    return [find(name) for name in NAMES]


def runtime(name: str) -> Runtime:
    """One ecosystem's projects may ask for another's runtime, as Scala's do for Java."""
    return next((each.runtimes[name] for each in every() if name in each.runtimes), Runtime())
