"""What a CI job must do before a project's checks can run. An ecosystem's own steps are in its `ci.py`."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from greengate import globs, tools
from greengate.detect.ci_setup import CiSetUp, Subject
from greengate.model import Files, Profile, Project
from greengate.tools import registry


def set_up_of(ecosystem: str) -> CiSetUp:
    set_up: CiSetUp = registry.load(ecosystem, "ci").SET_UP if registry.has(ecosystem, "ci") else CiSetUp()
    return set_up


def _subjects(profile: Profile, files: Files) -> Iterator[tuple[Subject, CiSetUp]]:
    for project in sorted(profile.projects, key=lambda project: len(project.dir)):
        yield Subject(project, profile, files), set_up_of(project.ecosystem)


def runtimes(profile: Profile, files: Files) -> dict[str, str]:
    """The version to set up for each ecosystem that the project uses."""
    versions: dict[str, str] = {}
    for subject, set_up in _subjects(profile, files):
        if version := set_up.version_for(subject):
            versions.setdefault(subject.project.ecosystem, version)
    return versions


def install_commands(profile: Profile, files: Files) -> list[str]:
    """Lines for a POSIX shell at the repository's root."""
    lines: list[str] = []
    versions = runtimes(profile, files)
    for subject, set_up in _subjects(profile, files):
        project = subject.project
        if set_up.installs_alone(subject) or not _is_a_member(project, profile):
            lines += set_up.prepare(subject, versions.get(project.ecosystem, ""))
            folder = shlex.quote(project.dir)
            lines += (
                each if project.dir == "." else f"(cd {folder} && {each})" for each in set_up.install(subject)
            )
        lines += (set_up.programs[name](subject) for name in subject.programs if name in set_up.programs)
    return list(dict.fromkeys(lines))


def left_to_the_user(profile: Profile, files: Files) -> list[str]:
    """A sentence for each program that a check needs, and that no step installs."""
    hints = {check.argv[0]: tools.find(check.tool).install for check in profile.checks if check.tool}
    names = (
        name
        for subject, set_up in _subjects(profile, files)
        for name in subject.programs
        if name not in set_up.programs and "/" not in name and not set_up.brings(subject, name)
    )
    return [
        f"Install {name} here, unless the machine has it{f': {hints[name]}' if hints[name] else '.'}"
        for name in dict.fromkeys(names)
    ]


def _is_a_member(project: Project, profile: Profile) -> bool:
    """Whether it is in a workspace, whose install covers it."""
    return project.package_manager is not None and any(
        each.dir != project.dir
        and globs.is_under(project.dir, each.dir)
        and (each.ecosystem, each.package_manager) == (project.ecosystem, project.package_manager)
        for each in profile.projects
    )
