"""What a CI job must do before a project's checks can run. An ecosystem's own steps are in its `ci.py`."""

from __future__ import annotations

import shlex
from collections.abc import Collection

from greengate import globs
from greengate.detect.ci_setup import CiSetUp
from greengate.model import Profile, Project
from greengate.tools import registry


def set_up_of(ecosystem: str) -> CiSetUp:
    set_up: CiSetUp = registry.load(ecosystem, "ci").SET_UP if registry.has(ecosystem, "ci") else CiSetUp()
    return set_up


def runtimes(profile: Profile) -> dict[str, str]:
    """The version to set up for each ecosystem that the project uses."""
    versions: dict[str, str] = {}
    for project in sorted(profile.projects, key=lambda project: len(project.dir)):
        if version := set_up_of(project.ecosystem).version_for(project):
            versions.setdefault(project.ecosystem, version)
    return versions


def install_commands(profile: Profile, paths: Collection[str]) -> list[str]:
    """Lines for a POSIX shell at the repository's root."""
    lines: list[str] = []
    for project in profile.projects:
        set_up = set_up_of(project.ecosystem)
        if set_up.installs_alone(project, paths) or not _is_a_member(project, profile):
            lines += set_up.prepare(project)
            folder = shlex.quote(project.dir)
            lines += (
                each if project.dir == "." else f"(cd {folder} && {each})"
                for each in set_up.install(project, profile, paths)
            )
    return list(dict.fromkeys(lines))


def _is_a_member(project: Project, profile: Profile) -> bool:
    """Whether it is in a workspace, whose install covers it."""
    return any(
        each.dir != project.dir
        and globs.is_under(project.dir, each.dir)
        and (each.ecosystem, each.package_manager) == (project.ecosystem, project.package_manager)
        for each in profile.projects
    )
