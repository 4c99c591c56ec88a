"""The fields of an ecosystem's `ci.py`: what `greengate init --ci` writes for its projects."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable

from greengate import globs
from greengate.model import Profile, Project
from greengate.values import frozen


def usual_install(project: Project, _profile: Profile, _paths: Collection[str]) -> Iterable[str]:
    return filter(None, [project.commands.get("install")])


def has(project: Project, paths: Collection[str], *names: str) -> bool:
    return any(globs.join(project.dir, name) in paths for name in names)


@frozen
class CiSetUp:
    #: The runtime's version for a project that asks for none, or only for "this or later".
    version: str | None = None
    #: Finds the version to set up in what a project asks for. None if the runtime fetches that itself.
    version_pattern: str | None = None
    #: Its container image, GitHub action, Azure task and Travis command. `{}` stands for the version.
    image: str | None = None
    github: tuple[str, str] | None = None
    azure: str | None = None
    travis: str | None = None
    #: Commands that install its package manager.
    prepare: Callable[[Project], Iterable[str]] = lambda _project: ()
    #: Commands that install its dependencies, in its folder, given the repository's paths.
    install: Callable[[Project, Profile, Collection[str]], Iterable[str]] = usual_install
    #: True if it needs them even inside another project.
    installs_alone: Callable[[Project, Collection[str]], bool] = lambda _project, _paths: False

    def version_for(self, project: Project) -> str | None:
        asked = next(iter(project.runtimes.values()), "")
        match = self.version_pattern and re.search(self.version_pattern, asked)
        if not match or not self.version:
            return self.version
        is_floor = asked.lstrip().startswith((">", "^3")) and "<" not in asked
        newest = max(match[0], self.version, key=lambda each: [*map(int, each.split("."))])
        return newest if is_floor else match[0]
