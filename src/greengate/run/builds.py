"""The git-ignored builds, such as `dist/`, through which one package of a workspace reads another."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from greengate import globs
from greengate.model import Check, Kind, Profile, Project
from greengate.run.ignored import IgnoredFile

#: What a package holds for people, and no build reads.
_ABOUT = ("README*", "CHANGELOG*", "LICENSE*", "CONTRIBUTING*", "AGENTS.md", "CLAUDE.md")


def read_by(check: Check, profile: Profile) -> list[Project]:
    """The projects whose builds the check may read."""
    if check.per_file or check.kind is Kind.FORMAT:
        return []
    peers = [project for project in profile.projects if project.ecosystem == check.ecosystem]
    used = {folder for each in peers if globs.is_under(each.dir, check.dir) for folder in each.depends_on}
    used = (used | set(check.reads)) - {check.dir}
    return [project for project in peers if project.outputs and project.dir in used]


def maker_of(project: Project, profile: Profile) -> Check | None:
    return next(
        (each for each in profile.checks if each.kind is Kind.BUILD and each.dir == project.dir), None
    )


def is_missing(project: Project, root: Path) -> bool:
    return not any((root / folder).exists() for folder in project.outputs)


def sources_among(paths: Sequence[str], project: Project) -> list[str]:
    return [path for path in paths if globs.is_under(path, project.dir) and not globs.named(_ABOUT)(path)]


def is_older_than(
    project: Project, sources: Sequence[str], root: Path, ignored: Sequence[IgnoredFile]
) -> bool:
    made = (
        each.stamp[1]
        for each in ignored
        if any(globs.is_under(each.path, folder) for folder in project.outputs)
    )
    # A deletion shows in the time of the folder that held the file.
    changed = (
        next(place for name in globs.ancestors(path) if (place := root / name).exists()).stat().st_mtime_ns
        for path in sources
    )
    return max(changed, default=0) > max(made, default=0)
