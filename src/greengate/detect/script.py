"""A named piece of shell that a project runs, and what its name says of it."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache

from greengate.model import Kind
from greengate.values import frozen, replace

#: The names of each runner's file, in the order that it looks for them. just takes any letter case.
RUNNER_FILES = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("[Jj][Uu][Ss][Tt][Ff][Ii][Ll][Ee]", ".[Jj][Uu][Ss][Tt][Ff][Ii][Ll][Ee]"),
    "task": ("[Tt]askfile.y*ml", "[Tt]askfile.dist.y*ml"),
}


class Origin(Enum):
    #: A package's script, or a target of Make, just or Task: what a developer types.
    TASK = auto()
    #: An environment of tox, nox or hatch, which installs its own tools.
    MATRIX = auto()
    CI = auto()
    HOOK = auto()
    #: Part of whichever script runs it.
    INLINE = auto()


@frozen
class Script:
    name: str
    dir: str
    file: str
    origin: Origin
    #: Each runs in a shell of its own. A prerequisite is written as the command that runs it.
    lines: tuple[str, ...]
    #: The command that runs it, in `dir`. Empty if that would install something.
    launch: tuple[str, ...] = ()
    #: The lines that follow its last, and do not take its arguments.
    afterwards: tuple[str, ...] = ()
    #: Values for the variables in its lines.
    variables: tuple[tuple[str, str], ...] = ()
    #: For a hook: the regular expressions that select its files, and those that exclude them.
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def __hash__(self) -> int:
        # Each of a long script's commands hashes it, so that must not take as long as the script.
        return hash((self.name, self.dir, self.file, self.lines[-1:]))

    @property
    def evidence(self) -> str:
        return f"{self.file} ({self.name})" if self.name else self.file

    def given(self, arguments: Sequence[str]) -> Script:
        """The script with arguments added to its last line, as npm adds them."""
        if not arguments or not self.lines:
            return self
        return replace(self, lines=(*self.lines[:-1], f"{self.lines[-1].rstrip()} {shlex.join(arguments)}"))


def inline(words: Sequence[str], folder: str) -> Script:
    return Script("", folder, "", Origin.INLINE, (shlex.join(words),))


#: The first row that shares a word with a name gives its kind.
_KINDS = (
    (Kind.TYPECHECK, "typecheck typechecks typing types type tsc mypy pyright"),
    (Kind.LINT, "lint lints linter linting eslint stylelint oxlint biome ruff flake8 pylint clippy vet"),
    (Kind.FORMAT, "format formatting fmt prettier black isort gofmt checkformat fmtcheck style"),
    (Kind.TEST, "test tests unit unittest spec pytest jest vitest mocha"),
    (Kind.LINT, "check checks verify validate shellcheck"),
    (Kind.BUILD, "build compile"),
)
#: Words that mark a variant which nobody runs to check a change, or which makes something.
_SPECIAL = (
    "watch dev debug ui update bench benchmark benchmarks perf fuzz e2e integration smoke browser docker "
    "staged changed affected install setup deps clean gen generate codegen release publish deploy serve start "
    "playwright cypress storybook example examples snapshot snapshots report open outdated links"
)
_FIXING = "fix autofix write apply"
_USUAL = (
    "lint test tests check typecheck type-check check-types types typing format-check check-format "
    "fmt-check format fmt build"
)


def parts(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


@cache
def kind_of(name: str) -> Kind | None:
    """The kind of check that a script of this name is, if it is one."""
    said = set(parts(name))
    if is_special(name) or ("build" in said and not said & {"test", "lint", "check"}):
        return Kind.BUILD if name == "build" else None
    return next((kind for kind, names in _KINDS if not said.isdisjoint(names.split())), None)


def is_special(name: str) -> bool:
    return not set(parts(name)).isdisjoint(_SPECIAL.split())


def is_fixing(name: str) -> bool:
    """Whether the name says that it rewrites files. A formatter does, unless it says that it checks."""
    said = set(parts(name))
    checking = said & {"check", "test", "verify", "ci", "checkformat", "fmtcheck", "diff"}
    return not said.isdisjoint(_FIXING.split()) or (kind_of(name) is Kind.FORMAT and not checking)


def is_usual(name: str) -> bool:
    """Whether it is the plain name of a check, and not of one part or variant."""
    return "-".join(parts(name)) in _USUAL.split()
