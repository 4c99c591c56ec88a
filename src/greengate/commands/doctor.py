"""What this machine lacks in order to check a repository.

It runs only git, each runtime and each pinned tool for its version, and `go list`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from greengate import globs, process, secrets, system, tools
from greengate.detect import ecosystems, versions
from greengate.detect.shell import UNKNOWN, commands
from greengate.gate import umbrella
from greengate.gate.policy import current_policy
from greengate.gate.request import Policy
from greengate.hooks import pins
from greengate.model import Check, Grant, Kind, Profile, Project
from greengate.repo import hooks_folder
from greengate.repo.gitpython import open_repository
from greengate.repo.repository import Repository
from greengate.report.doctor import Health, Observation
from greengate.run.bind import Binding, bind, projects_of
from greengate.text import decode, some_of
from greengate.tools.parsers.trouble import lacking
from greengate.tools.tool import Argv
from greengate.values import replace

_FRAMEWORK_SETTINGS = ".pre-commit-config.yaml"
#: Programs that come in a package of another name.
_PACKAGES = {"tsc": "typescript"}
_SHELL_BUILTINS = (
    ": . [ [[ alias break case command continue echo esac eval exec exit false function getopts hash printf pwd "
    "read return set shift source test time trap true type ulimit umask unset wait"
)


def examine(folder: Path) -> list[Observation]:
    """The repository that holds this folder or, for an umbrella, each of those in it."""
    repository = open_repository(folder)
    if not repository.versioned and (members := umbrella.members(repository.root)):
        found = ((name, each) for name in members for each in examine(repository.root / name))
        return [replace(each, topic=f"{name}: {each.topic}") for name, each in found]
    policy, root = current_policy(repository), repository.root
    return [
        *dict.fromkeys(_runtimes(policy.profile, root)),
        *_tools(policy, root),
        *_shared_stores(policy.profile, root),
        *_manifests(policy.profile),
        *_pinned_versions(policy, root),
        *_grants(policy),
        *_not_run(policy.profile),
        *(_hooks(repository) if repository.versioned else ()),
    ]


def _runtimes(profile: Profile, root: Path) -> Iterator[Observation]:
    @cache
    def version_of(name: str, program: Argv, project: int) -> str | None:
        return _version(name, program, profile.projects[project], profile, root)

    first: dict[Argv, int] = {}
    for at, project in enumerate(profile.projects):
        for name, wanted in project.runtimes.items():
            program = _bound(name, project, profile, root).program
            seen = Observation(
                "Runtimes", name, Health.MISSING, f"not installed; the project asks for {wanted}"
            )
            if not program:
                yield replace(seen, remedies=(f"install {name} {wanted}",))
                continue
            # A version manager may answer differently in a folder that asks for another version.
            have = version_of(name, program, first.setdefault((*program, wanted), at))
            meets = versions.satisfies(have, wanted) if have else None
            said = f"{have or 'version unknown'} at {_shown(program, root)}"
            if meets is False:
                said += f", which is not the {wanted} that the project asks for"
                yield replace(seen, health=Health.NOTE, said=said, remedies=(f"install {name} {wanted}",))
            else:
                health = Health.WELL if meets else Health.NOTE
                yield replace(seen, health=health, said=f"{said}; the project asks for {wanted}")


def _bound(runtime: str, project: Project, profile: Profile, root: Path) -> Binding:
    return bind(
        Check(runtime, Kind.LINT, (runtime,), project.dir, ecosystem=project.ecosystem), profile, root
    )


def _version(name: str, program: Argv, project: Project, profile: Profile, root: Path) -> str | None:
    runtime = ecosystems.runtime(name)
    if runtime.arguments is None:
        return None
    done = _ask((*program, *runtime.arguments), _bound(name, project, profile, root), root)
    return None if not done or done.exit_code else runtime.version_in(decode(done.stdout or done.stderr))


def _ask(argv: Argv, binding: Binding, root: Path) -> process.Finished | None:
    # What keeps its tools from downloading and from telemetry does the same for it.
    ecosystem = binding.check.ecosystem
    family = tools.family(ecosystem).values()
    quiet = {key: value for tool in family for key, value in tool.env.items() if "{" not in value}
    return process.ask(argv, root / binding.check.dir, {**binding.variables, **quiet})


def _shared_stores(profile: Profile, root: Path) -> Iterator[Observation]:
    checked = {(check.ecosystem, check.dir) for check in profile.checks}
    for project in (each for each in profile.projects if (each.ecosystem, each.dir) in checked):
        if not (argv := ecosystems.find(project.ecosystem).probe(root, project.dir)):
            continue
        binding = _bound(argv[0], project, profile, root)
        done = _ask((*binding.program, *argv[1:]), binding, root) if binding.program else None
        if done and done.exit_code and (line := lacking(decode(done.stderr))):
            said = f"not all installed: {secrets.redact(line)[:200]}"
            yield Observation("Dependencies", project.dir, Health.MISSING, said, _install(binding))


def _tools(policy: Policy, root: Path) -> Iterator[Observation]:
    if not policy.profile.checks and not policy.settings.review_only:
        remedies = (
            "run `greengate init`, and add a check to greengate.toml",
            "greengate config set review_only true",
        )
        yield Observation("Tools", "checks", Health.MISSING, "none was detected", remedies)
    served: dict[Observation, list[str]] = {}
    for check in (each for each in policy.profile.checks if not each.needs_hook_runner):
        binding = bind(check, policy.profile, root)
        is_needed = not check.advisory and all(policy.grants.get(grant, True) for grant in check.grants)
        for seen in (_tool(binding, policy.profile, root), *_dependencies(binding)):
            is_spared = seen.health is Health.MISSING and not is_needed
            served.setdefault(replace(seen, health=Health.NOTE) if is_spared else seen, []).append(check.id)
    for seen, ids in sorted(served.items(), key=lambda item: item[0].topic != "Tools"):
        yield seen if ids == [seen.subject] else replace(seen, said=f"{seen.said} (for {some_of(ids, 4)})")


def _tool(binding: Binding, profile: Profile, root: Path) -> Observation:
    check, name = binding.check, binding.check.argv[0]
    if check.shell and (missing := _missing_program(binding, root)):
        return Observation(
            "Tools", missing, Health.MISSING, "not installed", _ways_to_install(missing, binding, root)
        )
    if check.shell:
        return Observation("Tools", check.id, Health.WELL, "runs in the shell, as it is written")
    program = binding.program or ((str(root / check.dir / name),) if "/" in name else ())
    if program and os.path.exists(program[0]):
        return Observation("Tools", name, Health.WELL, _shown(program, root))
    ways = _ways_to_install(name, binding, root)
    # In a managed environment, a tool that the project does not declare is added through the manager.
    add = next((each.commands["add"] for each in projects_of(check, profile) if "add" in each.commands), None)
    if add and binding.tool and ways == (binding.tool.install,) and check.dir == ".":
        ways = (f"{add} {ways[0].split()[-1]}", *ways)
    return Observation("Tools", name, Health.MISSING, "not installed", ways)


def _missing_program(binding: Binding, root: Path) -> str | None:
    """The first program of a line for the shell that is nowhere to be found."""
    line = binding.check.command
    # cmd.exe has other built-in commands, and a line with these may make or look for its own programs.
    if system.WINDOWS or re.search(
        r"\(\)|\bPATH=|command -v|\bwhich |\bcase |(?:^|[;&] *)(?:source|\.) ", line
    ):
        return None
    for number, command in enumerate(commands(line, binding.check.dir)):
        name = command.words[0]
        if UNKNOWN in name + command.dir or command.tolerated or name in _SHELL_BUILTINS.split():
            continue
        if "/" not in name and not system.which(name, binding.variables["PATH"]):
            return name
        # A later command's path may be made by an earlier one.
        if "/" in name and not number and not os.path.exists(root / command.dir / os.path.expanduser(name)):
            return name
    return None


def _ways_to_install(name: str, binding: Binding, root: Path) -> tuple[str, ...]:
    ways = [binding.tool.install] if binding.tool and binding.tool.install else []
    # The project's install command brings only what the project declares, and not the package manager.
    if binding.install and binding.install.split()[0] != name and _is_declared(name, binding, root):
        ways[:0] = ["install the dependencies, as below"] if binding.uninstalled else _install(binding)
    return tuple(ways) or (f"create {name}" if "/" in name else f"install {name}, or put it on PATH",)


def _is_declared(name: str, binding: Binding, root: Path) -> bool:
    """Whether the project's dependencies name this program. True where they cannot be read."""
    package = _PACKAGES.get(name, name)
    declared: list[object] = []
    for ecosystem in binding.ecosystems:
        names = globs.named((*ecosystem.manifests, *ecosystem.declares))
        folders = [root / folder for folder in globs.ancestors(binding.check.dir)]
        for path in (
            path for folder in folders for path in (*folder.glob("*"), *folder.glob("requirements/*"))
        ):
            relative = path.relative_to(root).as_posix()
            if (names(relative) or path.parent.name == "requirements") and path.is_file():
                with suppress(ValueError):
                    declared.append(ecosystem.declared(relative, decode(path.read_bytes())))
    readable = [each for each in declared if each is not None]
    return not readable or package.lower() in str(readable).lower()


def _pinned_versions(policy: Policy, root: Path) -> Iterator[Observation]:
    """Each tool that is installed at another version than its hook pins."""
    seen = set()
    for check in () if policy.grants.get(Grant.HOOKS) else policy.profile.checks:
        hook = check.hook_config
        if not hook or not hook.version or (binding := bind(check, policy.profile, root)).program in seen:
            continue
        seen.add(binding.program)
        if have := pins.other_version(binding, root):
            name = check.argv[0]
            said = f"{have} is installed, and {hook.file} pins {hook.version}, so their findings may differ"
            remedies = ("greengate allow hooks", f"install {name} {hook.version}")
            yield Observation("Tools", name, Health.NOTE, said, remedies)


def _not_run(profile: Profile) -> Iterator[Observation]:
    for entry in profile.not_run:
        said = secrets.redact(f"from {entry.evidence}: {entry.reason}")
        remedies = (secrets.redact(entry.advice),) if entry.advice else ()
        yield Observation("Not run", secrets.redact(entry.name), Health.NOTE, said, remedies)


def _dependencies(binding: Binding) -> Iterator[Observation]:
    if binding.uninstalled:
        yield Observation(
            "Dependencies", binding.check.dir, Health.MISSING, "not installed", _install(binding)
        )


def _install(binding: Binding) -> tuple[str, ...]:
    """The command that installs its project's dependencies, from the root."""
    way_in = "" if binding.check.dir == "." else f"cd {system.quote([binding.check.dir])} && "
    return (way_in + binding.install,) if binding.install else ()


def _shown(program: Argv, root: Path) -> str:
    return " ".join(program).removeprefix(f"{root}{os.sep}")


def _manifests(profile: Profile) -> Iterator[Observation]:
    for problem in profile.problems:
        said = f"cannot be read, so its checks do not run: {secrets.redact(problem.message)}"
        yield Observation(
            "Manifests", problem.path, Health.MISSING, said, ("correct it, or add it to `ignore`",)
        )


def _grants(policy: Policy) -> Iterator[Observation]:
    for grant in Grant:
        ids = [check.id for check in policy.profile.checks if grant in check.grants]
        if allowed := policy.grants.get(grant):
            yield Observation("Grants", grant, Health.WELL, "allowed")
        elif ids:
            said = f"{'denied' if allowed is False else 'not yet allowed'}, which skips {some_of(ids, 4)}"
            health = Health.NOTE
            if grant in policy.settings.require_grants:
                health, said = Health.MISSING, f"{said}; this repository requires it"
            yield Observation("Grants", grant, health, said, (f"greengate allow {grant}",))


def _hooks(repository: Repository) -> Iterator[Observation]:
    folder = hooks_folder.hooks_folder(repository).path
    settings = hooks_folder.text_of(repository.root / _FRAMEWORK_SETTINGS)
    for name, hook_id in (("pre-commit", "greengate"), ("pre-push", "greengate-push")):
        is_listed = re.search(rf"(?m)^[^#\n]*\bid: *['\"]?{hook_id}(?![\w-])", settings)
        yield _hook(folder / name, is_listed=bool(is_listed))


def _hook(path: Path, *, is_listed: bool) -> Observation:
    """`is_listed` says that the framework's settings have our hook for it."""
    seen = Observation("Git hooks", path.name, Health.WELL, "greengate's plain hook")
    by_framework = hooks_folder.is_a_frameworks(path)
    # husky's own hooks run those in the folder above.
    own = path.parent.parent / path.name if path.parent.match(".husky/_") else hooks_folder.slot_of(path)
    if by_framework and is_listed:
        seen = replace(seen, said="runs greengate through pre-commit or prek")
    elif not hooks_folder.is_ours(own):
        if not re.search(r"(?m)^[^#\n]*\bgreengate\b", hooks_folder.text_of(own)):
            said = (
                f"none, though {_FRAMEWORK_SETTINGS} lists greengate" if is_listed else "none runs greengate"
            )
            way = "pre-commit" if is_listed or by_framework else "git"
            return replace(seen, health=Health.NOTE, said=said, remedies=(f"greengate install {way}",))
        seen = replace(seen, said="a hook of your own runs greengate")
    if not os.access(path, os.X_OK):
        chmod = system.quote(["chmod", "+x", str(path)])
        return replace(
            seen, health=Health.NOTE, said="is not executable, so git ignores it", remedies=(chmod,)
        )
    return seen
