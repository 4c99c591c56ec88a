"""The fields of an ecosystem's `ci.py`: what `greengate init --ci` writes for its projects."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping

from greengate import globs
from greengate.model import Files, Profile, Project
from greengate.text import decode
from greengate.values import field, frozen

#: Where version managers keep the versions of several tools.
_TOOL_LISTS = (".tool-versions", "mise.toml", ".mise.toml", ".config/mise.toml")
_NUMBERS = r"(\d+(?:\.\d+)*)"


@frozen
class Subject:
    """A project that is being set up."""

    project: Project
    profile: Profile
    files: Files

    def has(self, *names: str) -> bool:
        return any(globs.join(self.project.dir, name) in self.files.paths for name in names)

    def text(self, *names: str) -> str:
        """The nearest file with one of these names, in its folder or above."""
        paths = (globs.join(folder, name) for folder in globs.ancestors(self.project.dir) for name in names)
        return next((decode(data) for path in paths if (data := self.files.read(path))), "")

    def pin(self, *tools: str) -> str | None:
        """The version that asdf or mise holds one of these at."""
        pattern = rf"(?m)^\s*(?:{'|'.join(map(re.escape, tools))})(?:\s*=\s*|\s+)[\"'a-z-]*{_NUMBERS}"
        found = (re.search(pattern, self.text(name)) for name in _TOOL_LISTS)
        return next((match[1] for match in found if match), None)

    @property
    def programs(self) -> list[str]:
        """What its checks start."""
        place = (self.project.ecosystem, self.project.dir)
        own = (c for c in self.profile.checks if c.tool and (c.ecosystem, c.dir) == place)
        return sorted({check.argv[0] for check in own})


def on_path(folder: str) -> str:
    """A command that puts a folder on PATH. It is rewritten for a system that runs each step in a new shell."""
    return f"export PATH={folder}:$PATH"


def usual_install(subject: Subject) -> Iterable[str]:
    return filter(None, [subject.project.commands.get("install")])


def pinned_in(*names: str, tools: tuple[str, ...]) -> Callable[[Subject], str | None]:
    """Reads a version from a file that holds only that, such as `.nvmrc`, or else from asdf or mise."""

    def pinned(subject: Subject) -> str | None:
        own = re.match(rf"\s*(?:v|[a-z]+-)?{_NUMBERS}", subject.text(*names))
        return own[1] if own else subject.pin(*tools)

    return pinned


@frozen
class CiSetUp:
    #: The runtime's version for a project that asks for none, or only for "this or later".
    version: str | None = None
    #: Finds the version to set up in what a project asks for. None if the runtime fetches that itself.
    version_pattern: str | None = None
    #: The version that the project is developed with, which goes before those that it supports.
    pinned: Callable[[Subject], str | None] = lambda _subject: None
    #: Its container image, Azure task and Travis command. `{}` stands for the version.
    image: str | None = None
    azure: str | None = None
    travis: str | None = None
    #: Its GitHub action, and that action's inputs for a version.
    github: str | None = None
    inputs: Callable[[str], Mapping[str, str]] = lambda _version: {}
    #: Commands that install its package manager, given the runtime's version.
    prepare: Callable[[Subject, str], Iterable[str]] = lambda _subject, _version: ()
    #: Commands that install its dependencies, in its folder.
    install: Callable[[Subject], Iterable[str]] = usual_install
    #: True if it needs them even inside another project.
    installs_alone: Callable[[Subject], bool] = lambda _subject: False
    #: The command that installs each program that neither the runtime nor the dependencies bring.
    programs: Mapping[str, Callable[[Subject], str]] = field(default_factory=dict)
    #: Whether the runtime or the dependencies bring a program. The file names each that nothing installs.
    brings: Callable[[Subject, str], bool] = lambda _subject, _program: False

    def version_for(self, subject: Subject) -> str | None:
        if pinned := self.pinned(subject):
            return pinned
        asked = next(iter(subject.project.runtimes.values()), "")
        match = self.version_pattern and re.search(self.version_pattern, asked)
        if not match or not self.version:
            return self.version
        is_floor = asked.lstrip().startswith((">", "^3")) and "<" not in asked
        newest = max(match[0], self.version, key=lambda each: [*map(int, each.split("."))])
        return newest if is_floor else match[0]
