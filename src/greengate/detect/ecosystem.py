"""The fields of an ecosystem: how to find its projects, bind its tools and isolate its base."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate.model import Check, Files, Project
from greengate.values import field, frozen

if TYPE_CHECKING:
    from greengate.detect.survey import Survey


@frozen
class Found:
    """A project and its checks. Their ids are bare (`ruff`); detection adds the folder."""

    project: Project
    checks: tuple[Check, ...] = ()


@frozen
class Environment:
    """What is installed for one project, on this machine."""

    #: Searched for programs before PATH.
    bins: tuple[Path, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    interpreter: Path | None = None
    #: Changes when the installed dependencies do, and names no machine's paths.
    marker: str = ""
    #: True where the project declares dependencies and plainly has none installed.
    uninstalled: bool = False
    #: True where a dependency is linked in from outside the repository, and can change unseen.
    volatile: bool = False
    #: Goes before a program that is not in `bins`, where only the package manager can start it.
    runner: tuple[str, ...] = ()
    #: Programs that the runner does not manage, and that are looked for on PATH.
    unmanaged: tuple[str, ...] = ()


@frozen
class Workdir:
    """A check as it is about to run, in the work tree or in a mirror."""

    root: Path
    dir: str
    program: Path
    variables: Mapping[str, str]
    files: Files
    #: For what tools keep from one run to the next.
    cache: Path = Path()
    #: For a mirror: the work tree and the environments outside it, each with the folder that stands for it.
    moves: Mapping[Path, Path] = field(default_factory=dict)
    #: Those of the variables that we set, which may hold the catalogue's placeholders.
    ours: Mapping[str, str] = field(default_factory=dict)
    #: What an audit has asked of its programs, so that it asks once.
    answers: dict[Path, list[Path]] = field(default_factory=dict)


@frozen
class Runtime:
    """How to ask a runtime for its version."""

    #: None where asking may download the runtime.
    arguments: tuple[str, ...] | None = ("--version",)
    #: A pattern of what stands before the version, if it prints another number first.
    label: str = ""

    def version_in(self, printed: str) -> str | None:
        found = re.search(rf"{self.label}(\d++(?:\.\d++)*+)", printed)
        return found[1] if found else None


@frozen
class Ecosystem:
    name: str
    #: Name patterns of the files whose folder may be a project.
    manifests: tuple[str, ...]
    #: The project in such a folder, or None if it is none. It only reads files.
    detect: Callable[[Survey, str], Found | None]
    #: Name patterns of files that need no manifest: with one anywhere, `detect` is asked about the root.
    loose: tuple[str, ...] = ()
    #: Whether a check makes needless the same tool's check in a folder below it.
    replaces: Callable[[Survey, Check, Check], bool] = lambda _survey, _outer, _inner: False
    #: Its runtimes that do not answer `--version` in the usual way.
    runtimes: Mapping[str, Runtime] = field(default_factory=dict)

    #: Names of its lockfiles.
    lockfiles: tuple[str, ...] = ()
    #: The dependencies that a file declares, given its path and text, in a form that compares equal unless
    #: they changed. None for a file that declares none; ValueError for one that cannot be read.
    declared: Callable[[str, str], object] = lambda _path, _text: None
    #: Name patterns of the files that `declared` reads, beside the manifests.
    declares: tuple[str, ...] = ()

    #: The project's environment, given the tree's root, the project's folder and the variables.
    environment: Callable[[Path, str, Mapping[str, str]], Environment] = lambda *_: Environment()
    #: For a shared store that no file describes: a command that reads it offline and names what it lacks, given
    #: the tree's root and the project's folder. Only `doctor` runs it, since a check finds the same out itself.
    probe: Callable[[Path, str], tuple[str, ...] | None] = lambda _root, _dir: None
    #: The declared dependency that a finding's message says is not installed, if it says so.
    missing_package: Callable[[Workdir, str], str | None] = lambda _workdir, _message: None
    #: What stands for an installed program in a stored result's key, given its path and the work tree's root.
    #: With None, the program's content or version does.
    identify: Callable[[Path, Path], object] = lambda _program, _root: None
    #: Names of git-ignored folders of installed dependencies. A mirror gets its own copy of each.
    installed: tuple[str, ...] = ()
    #: Name patterns of the caches in those, which the copy leaves out.
    installed_caches: tuple[str, ...] = ()
    #: Name patterns of the files in those that may hold absolute paths, which the copy moves.
    holds_paths: tuple[str, ...] = ()
    #: What those hold that was built from the work tree's own code, which the copy leaves out too.
    rebuilt: Callable[[Workdir], Iterable[Path]] = lambda _workdir: ()
    #: True if its tools find their own packages from any folder. One that reads a file at a time then needs no copy.
    runs_from_anywhere: bool = False
    #: Name patterns of git-ignored caches and build folders that no check takes as input. A mirror
    #: keeps its own.
    caches: tuple[str, ...] = ()
    #: Name patterns of git-ignored inputs that are not made from the code, such as a version stamp.
    stamps: tuple[str, ...] = ()
    #: Set in a mirror, to part it from the work tree. `{cache}` is a folder of that mirror's own.
    mirror_env: Mapping[str, str] = field(default_factory=dict)
    #: Folders outside the check's root that lead into the given work tree, such as a shared virtual environment.
    #: A mirror gets its own copy of each.
    outside: Callable[[Workdir, Path], tuple[Path, ...]] = lambda _workdir, _work_root: ()
    #: New content for the mirror's copies of git-ignored files whose paths are relative to the given work tree.
    relocate: Callable[[Workdir, Path], Iterable[tuple[Path, bytes]]] = lambda _workdir, _work_root: ()
    #: How a check in a mirror can still reach the code under this work tree, or None if it cannot.
    #: With no audit, a base excuses nothing.
    audit: Callable[[Workdir, Path], str | None] | None = None
    #: True where each tree gets the dependencies that its own manifest names, from a shared store.
    resolves_per_tree: bool = False
