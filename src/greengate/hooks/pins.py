"""A catalogued tool at the version that its hook installs."""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
from pathlib import Path

from greengate import globs, process, system
from greengate.hooks.installing import SYSTEM_LANGUAGES, Installer
from greengate.model import Files, Hook
from greengate.repo.snapshot import stamp
from greengate.run.bind import Binding
from greengate.run.variables import user_variables
from greengate.store import cache
from greengate.text import decode
from greengate.values import replace

_PRINT_VARIABLES = "import json, os; print(json.dumps(dict(os.environ)))"
#: Of what a runner sets for a hook, these lead to the hook's environment.
_OF_AN_ENVIRONMENT = r"VIRTUAL_ENV|NODE_\w+|(?i:npm_config_prefix)|GEM_\w+|GO(?:PATH|ROOT)|LUA_\w+|PERL5LIB"


def pinned(binding: Binding, installer: Installer, files: Files) -> Binding:
    """The binding with the hook's own program, unless the project's is the one to use."""
    check, tool, hook = binding.check, binding.tool, binding.check.hook_config
    if not (tool and hook) or is_pinned_by_project(binding, files):
        return binding
    is_hooks_own = check.evidence.startswith(hook.file)
    # The project's own command needs the project's dependencies, which the hook's environment lacks.
    if not is_hooks_own and tool.needs_dependencies and (binding.uninstalled or not tool.interpreter_flag):
        return binding
    installed = installer.install([hook])[hook]
    if installed.language in (*SYSTEM_LANGUAGES, "docker", "docker_image", "pygrep", "fail"):
        return binding
    variables = installed.trouble or _environment(hook, installer)
    if isinstance(variables, str):
        return replace(binding, unavailable=variables)
    program = system.which(tool.command[0], variables["PATH"])
    if program is None:
        return binding
    own = (
        each.environment(installer.framework.repository.root, check.dir, binding.variables)
        for each in binding.ecosystems
    )
    return replace(
        binding,
        program=(str(program),),
        variables={
            **binding.variables,
            **variables,
            "PATH": variables["PATH"] + os.pathsep + binding.variables["PATH"],
        },
        interpreter=None
        if is_hooks_own
        else next((each.interpreter for each in own if each.interpreter), None),
        marker=f"{binding.marker}\n{program}",
        unavailable=None,
        uninstalled=False,
    )


def is_pinned_by_project(binding: Binding, files: Files) -> bool:
    """Whether the program is installed with the project's dependencies, and those fix its version."""
    if not (binding.program and binding.tool):
        return False
    is_local = str(Path(binding.program[0]).parent) not in user_variables()["PATH"].split(os.pathsep)
    active = binding.variables.get("VIRTUAL_ENV")
    if not (is_local or binding.program[1:] or (active and Path(binding.program[0]).is_relative_to(active))):
        return False
    name, folders = re.escape(binding.tool.command[0]), globs.ancestors(binding.check.dir)
    folders = [*folders, *(globs.join(folder, "requirements") for folder in folders)]
    nearby = [path for path in files.paths if globs.parent(path) in folders]
    for ecosystem in binding.ecosystems:
        for names, pattern in (
            (ecosystem.lockfiles, rf"(?<![\w.-]){name}(?![\w.-]| \()"),
            (
                (*ecosystem.manifests, *ecosystem.declares),
                rf"(?<![\w.-]){name}(?:(?:\[.*\])? ?==|\" ?: ?\"\d| = \"\d)",
            ),
        ):
            texts = (decode(files.read(path) or b"") for path in filter(globs.named(names), nearby))
            if any(re.search(pattern, text) for text in texts):
                return True
    return False


def _environment(hook: Hook, installer: Installer) -> dict[str, str] | str:
    """The variables that the runner sets for the hook, with only its own part of PATH; or why it has none."""
    key = cache.digest("environment", installer.key, hook)
    stored: dict[str, str] | None = cache.load("memos", key, dict)
    if stored and all(map(os.path.isdir, stored["PATH"].split(os.pathsep)[:1])):
        return stored
    entry = shlex.join([Path(sys.executable).as_posix(), "-I", "-c", _PRINT_VARIABLES])
    config = installer.framework.configuration(
        [hook],
        entry=entry,
        args=[],
        pass_filenames=False,
        always_run=True,
        verbose=True,
        stages=["pre-commit"],
    )
    call = installer.call_apart("run", "--config", config, "--all-files")
    try:
        printed: dict[str, str] = json.loads(call.reports[0].output)
    except (KeyError, ValueError):
        from greengate import secrets

        remedy = f"Check the network, and the hook in {hook.file}"
        return secrets.redact(f"{installer.framework.name} could not install it. {remedy}; {call.failure}")
    usual = user_variables()
    found = {
        name: value
        for name, value in printed.items()
        if re.fullmatch(_OF_AN_ENVIRONMENT, name) and value != usual.get(name)
    }
    known = usual["PATH"].split(os.pathsep)
    found["PATH"] = os.pathsep.join(each for each in printed["PATH"].split(os.pathsep) if each not in known)
    cache.save("memos", key, found)
    return found


def other_version(binding: Binding, root: Path) -> str | None:
    """The installed version of a tool, if it is not the one that its hook pins."""
    hook, tool = binding.check.hook_config, binding.tool
    if not (hook and hook.version and tool and binding.program):
        return None

    def ask() -> str:
        done = process.ask((*binding.program, *tool.version), root / binding.check.dir, binding.variables)
        found = re.search(r"\d+(?:\.\d+)+", decode(done.stdout + done.stderr)) if done else None
        return found[0] if found else ""

    key = cache.digest(
        "version", str(root), binding.program, stamp(os.path.realpath(binding.program[0])), binding.marker
    )
    have = cache.remembered("memos", key, str, ask)
    # A wrapper's tag may add to the tool's version: `0.11.0.1`, `9.0.0b5`.
    return have if have and not re.match(rf"{re.escape(have)}(?!\d)", hook.version) else None
