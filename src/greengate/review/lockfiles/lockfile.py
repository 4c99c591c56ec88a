"""What an ecosystem's `lockfiles.py` is made from: whether a lockfile agrees with a changed manifest."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping

from greengate import globs
from greengate.detect import workspaces
from greengate.detect.manifest import Table
from greengate.detect.survey import Survey
from greengate.review.diff import FileDiff
from greengate.review.source import Source
from greengate.values import frozen

#: One thing that a manifest declares, with the keys above it: `("dependencies", "ms", "^2.1.3")`.
Fact = tuple[str, ...]
#: Words of a declaration that name no package, so that a lockfile need not repeat them.
_KEYWORDS = frozenset(
    {"dependencies", "dev_dependencies", "dev-dependencies", "version", "git", "github", "path", "url"}
    | {"group", "only", "dev", "development", "test", "require", "runtime", "optional", "true", "false"}
)


@frozen
class Question:
    manifest: FileDiff
    old: frozenset[Fact]
    new: frozenset[Fact]
    lock: Source
    format: Lockfile
    survey: Survey

    @property
    def gained(self) -> frozenset[Fact]:
        return self.new - self.old

    @property
    def lost(self) -> frozenset[Fact]:
        return self.old - self.new

    @property
    def versions(self) -> tuple[str, str]:
        """The project's own version before and after, where the lockfile records it."""
        read = self.format.version_in or (lambda _text: "")
        return read(self.manifest.old.text), read(self.manifest.new.text)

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


def never_holds(question: Question) -> bool:
    """For a lockfile that keeps a hash of what it was made from."""
    return is_only_respelt(question)


def names_everything(question: Question) -> bool:
    """For a format that we do not parse: it holds if it has each new name and version."""
    old, new = (
        {word for fact in facts for part in fact for word in re.findall(r"\d++(?:\.\d++)++|[\w-]{2,}+", part)}
        for facts in (question.old, question.new)
    )
    text = question.lock.text.lower()
    return all(word.lower().removesuffix(".0") in text for word in new - old - _KEYWORDS)


def is_only_respelt(question: Question) -> bool:
    """Whether only the order of clauses or the kind of quotes changed."""

    def spelling(facts: frozenset[Fact]) -> list[list[str]]:
        return sorted(sorted(re.split(r"[,;]", ",".join(fact).replace("'", '"'))) for fact in facts)

    return spelling(question.gained) == spelling(question.lost)


def is_member(question: Question, manifest: str, workspace: Table) -> bool:
    patterns = [*workspace.texts("members"), *(f"!{each}" for each in workspace.texts("exclude"))]
    return question.folder in workspaces.members(question.survey, question.root, manifest, patterns)


@frozen
class Lockfile:
    #: The command that brings it up to date.
    update: str
    #: Whether it holds the manifest's dependencies as they now are.
    holds: Callable[[Question], bool] = names_everything
    #: Whether it covers a manifest in a folder below its own.
    covers: Callable[[Question], bool] = lambda _question: False
    #: The one manifest that it is made from, in an ecosystem that has several.
    manifest: str | None = None
    #: The project's own version in a manifest's text, where the lockfile records that too.
    version_in: Callable[[str], str] | None = None
