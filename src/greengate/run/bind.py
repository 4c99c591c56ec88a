"""Finding a check's program and environment on this machine, when it is about to run."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from greengate import globs, system, tools
from greengate.detect import ecosystems
from greengate.detect.ecosystem import Ecosystem, Environment
from greengate.model import Check, Kind, Profile, Project
from greengate.run.variables import user_variables
from greengate.tools.tool import Tool
from greengate.values import frozen

#: These give their tools environments of their own, so no manifest need name one.
_OWN_ENVIRONMENTS = (".pre-commit-config", "tox.", "noxfile.")


@frozen
class Installed:
    """A tree's own dependencies, installed in the cache."""

    ecosystem: str
    key: str
    #: The checkout that they were installed in, and the folder of ours that holds it.
    root: Path
    slot: Path
    #: The files and folders that the install made there.
    made: tuple[str, ...]
    #: The user's folders of dependencies that these stand in for, whether they exist or not.
    replaced: tuple[str, ...]
    #: Set for a check; None removes a variable.
    variables: Mapping[str, str | None]

    def replaces(self, path: str) -> bool:
        return any(globs.is_under(path, folder) for folder in self.replaced)


def overlaid(variables: Mapping[str, str], changes: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in {**variables, **changes}.items() if value is not None}


@frozen
class Binding:
    check: Check
    tool: Tool | None
    ecosystems: tuple[Ecosystem, ...]
    #: What stands for the command's first word. Empty for a path in the tree, or a line for the shell.
    program: tuple[str, ...]
    variables: Mapping[str, str]
    #: The project's interpreter, where the program is installed apart from it.
    interpreter: Path | None
    marker: str
    volatile: bool
    #: Why it cannot run, with the command that would fix that.
    unavailable: str | None
    #: The command that installs its project's dependencies.
    install: str | None
    #: True where it is unavailable because those are not installed.
    uninstalled: bool = False
    #: The tree's own dependencies, where it runs on those in place of the user's.
    installed: tuple[Installed, ...] = ()


def projects_of(check: Check, profile: Profile) -> list[Project]:
    """The nearest project of each ecosystem that the check may run in."""
    nearest: dict[str, Project] = {}
    for project in sorted(profile.projects, key=lambda project: (project.dir != ".", len(project.dir))):
        if globs.is_under(check.dir, project.dir) and check.ecosystem in (None, project.ecosystem):
            nearest[project.ecosystem] = project
    return list(nearest.values())


def ecosystems_of(check: Check, profile: Profile) -> tuple[Ecosystem, ...]:
    names = (
        [check.ecosystem]
        if check.ecosystem
        else [project.ecosystem for project in projects_of(check, profile)]
    )
    return tuple(map(ecosystems.find, names))


def bind(check: Check, profile: Profile, root: Path, installed: Sequence[Installed] = ()) -> Binding:
    tool = tools.find(check.tool) if check.tool else None
    variables = user_variables()
    within = ecosystems_of(check, profile)
    for own in installed:
        variables = overlaid(
            variables, {**own.variables, "PATH": _without_users(variables["PATH"], own, root)}
        )
    roots = {own.ecosystem: own.root for own in installed}
    environments = [each.environment(roots.get(each.name, root), check.dir, variables) for each in within]
    bins = os.pathsep.join(str(folder) for environment in environments for folder in environment.bins)
    for environment in environments:
        variables |= environment.variables
    variables["PATH"] = os.pathsep.join(filter(None, (bins, variables["PATH"])))
    variables |= check.env

    install = next(
        (p.commands["install"] for p in projects_of(check, profile) if "install" in p.commands), None
    )
    name = check.argv[0]
    if tool and "/" in name and any(alias[0] == name for alias in tool.aliases):
        name = tool.command[0]
    program: tuple[str, ...] = ()
    unavailable = None
    if not check.shell and "/" not in name:
        program = _locate(name, variables["PATH"], environments, catalogued=tool is not None)
        if not program:
            unavailable = f"{name} is not installed{_how_to_install(check, tool, install)}"
    uninstalled = bool(
        any(e.uninstalled for e in environments) and check.ecosystem and (not tool or tool.needs_dependencies)
    )
    if uninstalled:
        unavailable = f"the project's dependencies are not installed{_how_to_install(check, None, install)}"
    interpreter = next((e.interpreter for e in environments if e.interpreter), None)
    apart = interpreter and program and Path(program[0]).parent != interpreter.parent
    return Binding(
        check=check,
        tool=tool,
        ecosystems=within,
        program=program,
        variables=variables,
        interpreter=interpreter if apart else None,
        marker="\n".join([*(each.marker for each in environments), *(own.key for own in installed)]),
        volatile=any(environment.volatile for environment in environments),
        unavailable=unavailable,
        install=install,
        uninstalled=uninstalled,
        installed=tuple(installed),
    )


def _without_users(path: str, own: Installed, root: Path) -> str:
    """PATH, less the programs among the user's dependencies."""
    replaced = [root / folder for folder in own.replaced]
    folders = path.split(os.pathsep)
    return os.pathsep.join(each for each in folders if not any(map(Path(each).is_relative_to, replaced)))


def _locate(name: str, path: str, environments: list[Environment], *, catalogued: bool) -> tuple[str, ...]:
    runner = next((each.runner for each in environments if each.runner and name not in each.unmanaged), ())
    if runner and catalogued and (manager := system.which(runner[0], path)):
        return (str(manager), *runner[1:], name)
    found = system.which(name, path) or (system.which("python3", path) if name == "python" else None)
    return (os.path.abspath(found),) if found else ()


def _how_to_install(check: Check, tool: Tool | None, install: str | None) -> str:
    apart = check.kind is not Kind.TEST and any(name in check.evidence for name in _OWN_ENVIRONMENTS)
    # A tool that has only a page to point to is no package of the project's manager.
    if tool and tool.install and (apart or tool.install.startswith("see ")):
        install = None
    where = "" if check.dir == "." else f" in {check.dir}"
    hints = filter(None, (install, tool.install if tool else None))
    ways = ", or ".join(hint if hint.startswith("see ") else f"run `{hint}`{where}" for hint in hints)
    return f". {ways[:1].upper()}{ways[1:]}" if ways else ". Install it, or put it on PATH"
