"""What an ecosystem's `versions.py` and `install.py` deal in: a tree's dependencies, and how to install them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from greengate.detect.survey import Survey
from greengate.values import field, frozen

#: For each package's name: its versions, or what is asked of it.
Packages = Mapping[str, frozenset[str]]


def packages_of(pairs: Iterable[tuple[str, str]]) -> Packages:
    found: dict[str, set[str]] = {}
    for name, value in pairs:
        found.setdefault(name, set()).add(value)
    return {name: frozenset(values) for name, values in found.items()}


@frozen
class Wanted:
    """The packages that one tree asks for."""

    #: The file that a message names.
    file: str
    #: Each as `VERSION SOURCE`. The version is empty where the lockfile has none.
    locked: Packages = field(default_factory=dict)
    #: The ranges in its manifests.
    declared: Packages = field(default_factory=dict)
    #: Those that the manager's plain install brings on every machine.
    required: frozenset[str] = frozenset()
    #: Whatever else decides what is installed, such as a patch or an index. Only compared.
    other: object = None
    #: The content of each file from which code is generated among the packages, by its path.
    schemas: Mapping[str, str] = field(default_factory=dict)


@frozen
class Machine:
    """What the user has. Another tree is installed in the same way, so that the two compare."""

    #: The check's variables in the work tree.
    variables: Mapping[str, str]
    root: Path
    #: The tree that the user is working on.
    candidate: Survey
    #: The programs that the project's checks start.
    programs: frozenset[str]


@frozen
class Installation:
    """How to install one tree's dependencies in a checkout of it. `{dir}` stands for `dir` there."""

    #: Where the commands run: the folder of the project, or of its workspace.
    dir: str
    #: The project's own manager, as a message shows it.
    shown: tuple[str, ...]
    commands: tuple[tuple[str, ...], ...]
    #: The files and folders of the tree that decide what is installed.
    inputs: tuple[str, ...]
    #: The folders of the projects that it installs for, beside `dir`.
    members: tuple[str, ...] = ()
    #: What else decides it, such as some parts of a manifest. Only compared.
    identity: object = None
    #: The git-ignored files in `dir` that the manager reads, such as its credentials.
    settings: tuple[str, ...] = ()
    #: Set for the commands and for the checks; None removes a variable.
    variables: Mapping[str, str | None] = field(default_factory=dict)
    #: Set for the commands alone.
    install_variables: Mapping[str, str | None] = field(default_factory=dict)
