"""What a lockfile is asked: do you hold these dependencies?"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from greengate import globs
from greengate.detect.survey import Survey
from greengate.review.diff import FileDiff
from greengate.review.source import Source
from greengate.values import frozen

#: One thing that a manifest declares, with the keys above it: `("dependencies", "ms", "^2.1.3")`.
Fact = tuple[str, ...]


@frozen
class Question:
    manifest: FileDiff
    old: frozenset[Fact]
    new: frozenset[Fact]
    lock: Source
    survey: Survey

    @property
    def gained(self) -> frozenset[Fact]:
        return self.new - self.old

    @property
    def lost(self) -> frozenset[Fact]:
        return self.old - self.new

    @property
    def root(self) -> str:
        return globs.parent(self.lock.path)

    @property
    def folder(self) -> str:
        return globs.parent(self.manifest.path)

    @property
    def member(self) -> str:
        """The manifest's folder, from the lockfile's."""
        return globs.relative(self.folder, self.root)


def facts_of(declared: object) -> frozenset[Fact]:
    """What an ecosystem says that a manifest declares, whatever its shape."""
    return frozenset(_facts(declared))


def _facts(value: object) -> Iterator[Fact]:
    if isinstance(value, Mapping):
        yield from ((str(key), *fact) for key, each in value.items() for fact in _facts(each))
    elif isinstance(value, list | tuple | set | frozenset):
        if isinstance(value, list | tuple) and value and all(isinstance(each, str) for each in value):
            yield tuple(value)
        else:
            yield from (fact for each in value for fact in _facts(each))
    elif value is not None:
        yield (str(value),)
