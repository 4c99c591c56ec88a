"""What a CI job must do before a project's checks can run."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterator

from greengate import globs
from greengate.model import Profile, Project

#: The version for a project that asks for none, or only for "this or later".
_USUAL = {"python": "3.12", "node": "22", "go": "1", "rust": "1"}
_NODE_MANAGERS = {"pnpm": "corepack enable", "yarn": "corepack enable", "bun": "npm install --global bun"}
_NODE_LOCKFILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb")
_LOCKFILES = {"node": _NODE_LOCKFILES, "python": ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock")}
_MANAGERS = "/tmp/managers"


def runtimes(profile: Profile) -> dict[str, str]:
    """The version to set up for each ecosystem that the project uses."""
    versions: dict[str, str] = {}
    for project in sorted(profile.projects, key=lambda project: len(project.dir)):
        if project.ecosystem in _USUAL and project.ecosystem not in versions:
            versions[project.ecosystem] = _version(project)
    return versions


def _version(project: Project) -> str:
    usual, asked = _USUAL[project.ecosystem], next(iter(project.runtimes.values()), "")
    match = re.search(r"\d+\.\d+" if project.ecosystem == "python" else r"\d+", asked)
    # Go and Rust fetch the toolchain that a project names.
    if not match or project.ecosystem in ("go", "rust"):
        return usual
    is_floor = asked.lstrip().startswith((">", "^3")) and "<" not in asked
    return max(match[0], usual, key=lambda each: [*map(int, each.split("."))]) if is_floor else match[0]


def install_commands(profile: Profile, paths: Collection[str]) -> list[str]:
    """Lines for a POSIX shell at the repository's root."""
    lines: list[str] = []
    for project in profile.projects:
        if not _is_installed_from_above(project, profile, paths):
            lines += _manager(project)
            folder = shlex.quote(project.dir)
            lines += (
                each if project.dir == "." else f"(cd {folder} && {each})"
                for each in _install(project, profile, paths)
            )
    return list(dict.fromkeys(lines))


def _has(project: Project, paths: Collection[str], *names: str) -> bool:
    return any(globs.join(project.dir, name) in paths for name in names)


def _is_installed_from_above(project: Project, profile: Profile, paths: Collection[str]) -> bool:
    """A workspace's member: its root's install covers it."""
    if project.package_manager == "pip" or _has(project, paths, *_LOCKFILES.get(project.ecosystem, ())):
        return False
    return any(
        each.dir != project.dir
        and globs.is_under(project.dir, each.dir)
        and (each.ecosystem, each.package_manager) == (project.ecosystem, project.package_manager)
        for each in profile.projects
    )


def _manager(project: Project) -> Iterator[str]:
    manager = project.package_manager or ""
    if manager in _NODE_MANAGERS:
        yield _NODE_MANAGERS[manager]
    elif project.ecosystem == "python" and manager != "pip":
        yield f"python3 -m venv {_MANAGERS}"
        yield f"{_MANAGERS}/bin/pip install {manager}"
    elif project.ecosystem == "rust":
        yield "rustup component add clippy rustfmt"


def _install(project: Project, profile: Profile, paths: Collection[str]) -> Iterator[str]:
    install = project.commands.get("install", "")
    if project.ecosystem != "python":
        if project.package_manager == "npm" and _has(project, paths, "package-lock.json"):
            yield "npm ci"
        elif install:
            yield install
    elif project.package_manager != "pip":
        yield f"{_MANAGERS}/bin/{install}"
    else:
        yield "python3 -m venv .venv"
        if "--group" in install:  # It needs pip 25.1.
            yield ".venv/bin/python -m pip install --upgrade pip"
        if install:
            yield f".venv/bin/{install}"
        own = (c for c in profile.checks if c.tool and (c.ecosystem, c.dir) == ("python", project.dir))
        # A project may configure a tool and list it nowhere.
        if programs := sorted(
            {check.argv[0] for check in own if re.fullmatch(r"(?!python)\w+", check.argv[0])}
        ):
            yield f".venv/bin/pip install {' '.join(programs)}"
