"""What this machine lacks in order to judge a repository.

It runs only git, each runtime for its version, and `go list`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from greengate import process, secrets, system, tools
from greengate.detect import ecosystems, versions
from greengate.gate import umbrella
from greengate.gate.request import Terms
from greengate.gate.terms import current_terms
from greengate.model import Check, Grant, Kind, Profile, Project
from greengate.repo import hooks_folder
from greengate.repo.gitpython import open_repository
from greengate.repo.repository import Repository
from greengate.report.doctor import Health, Observation
from greengate.run.bind import Binding, bind
from greengate.text import decode, some_of
from greengate.tools.parsers.trouble import lacking
from greengate.tools.tool import Argv

_FRAMEWORK_SETTINGS = ".pre-commit-config.yaml"


def examine(folder: Path) -> list[Observation]:
    """The repository that holds this folder or, for an umbrella, each of those in it."""
    repository = open_repository(folder)
    if not repository.versioned and (members := umbrella.members(repository.root)):
        found = ((name, each) for name in members for each in examine(repository.root / name))
        return [replace(each, topic=f"{name}: {each.topic}") for name, each in found]
    terms, root = current_terms(repository), repository.root
    return [
        *dict.fromkeys(_runtimes(terms.profile, root)),
        *_tools(terms, root),
        *_shared_stores(terms.profile, root),
        *_manifests(terms.profile),
        *_grants(terms),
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


def _tools(terms: Terms, root: Path) -> Iterator[Observation]:
    if not terms.profile.checks and not terms.settings.review_only:
        remedies = ("greengate init, and add a check", "greengate config set review_only true")
        yield Observation("Tools", "checks", Health.MISSING, "none was detected", remedies)
    served: dict[Observation, list[str]] = {}
    for check in terms.profile.checks:
        binding = bind(check, terms.profile, root)
        is_needed = not check.advisory and all(terms.grants.get(grant, True) for grant in check.grants)
        for seen in (_tool(binding, root), *_dependencies(binding)):
            is_spared = seen.health is Health.MISSING and not is_needed
            served.setdefault(replace(seen, health=Health.NOTE) if is_spared else seen, []).append(check.id)
    for seen, ids in sorted(served.items(), key=lambda item: item[0].topic != "Tools"):
        yield seen if ids == [seen.subject] else replace(seen, said=f"{seen.said} (for {some_of(ids, 4)})")


def _tool(binding: Binding, root: Path) -> Observation:
    check, name = binding.check, binding.check.argv[0]
    if check.shell:
        return Observation("Tools", check.id, Health.WELL, "runs in the shell, as it is written")
    program = binding.program or ((str(root / check.dir / name),) if "/" in name else ())
    if program and os.path.exists(program[0]):
        return Observation("Tools", name, Health.WELL, _shown(program, root))
    ways = [binding.tool.install] if binding.tool and binding.tool.install else []
    # The project's install command cannot bring the package manager itself.
    if binding.install and binding.install.split()[0] != name:
        ways += ["install the dependencies, as below"] if binding.uninstalled else _install(binding)
    remedies = tuple(ways) or (f"install {name}, or put it on PATH",)
    return Observation("Tools", name, Health.MISSING, "not installed", remedies)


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


def _grants(terms: Terms) -> Iterator[Observation]:
    for grant in Grant:
        ids = [check.id for check in terms.profile.checks if grant in check.grants]
        if allowed := terms.grants.get(grant):
            yield Observation("Grants", grant, Health.WELL, "allowed")
        elif ids:
            said = f"{'denied' if allowed is False else 'not yet allowed'}, which skips {some_of(ids, 4)}"
            yield Observation("Grants", grant, Health.NOTE, said, (f"greengate allow {grant}",))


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
        mend = system.quote(["chmod", "+x", str(path)])
        return replace(
            seen, health=Health.NOTE, said="is not executable, so git passes over it", remedies=(mend,)
        )
    return seen
