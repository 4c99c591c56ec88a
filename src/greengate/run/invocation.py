"""A check's command and variables, exactly as it runs."""

from __future__ import annotations

import os
from pathlib import Path

from greengate import globs, system
from greengate.detect import leaks
from greengate.detect.ecosystem import Workdir
from greengate.run.bind import Binding
from greengate.store import cache
from greengate.tools import registry
from greengate.tools.commandline import with_flags
from greengate.tools.tool import Argv, Tool

_ASSETS = registry.FOLDER


def preparations(binding: Binding, workdir: Workdir) -> list[Argv]:
    """The commands that run before the check's own, in the same folder and with the same variables."""
    return [tuple(_placed(word, binding, workdir) for word in argv) for argv in binding.check.before]


def _placed(word: str, binding: Binding, workdir: Workdir) -> str:
    if "{build}" in word:
        word = word.replace("{build}", str(_build_folder(binding, workdir)))
    return word.replace("{assets}", _ASSETS)


def _build_folder(binding: Binding, workdir: Workdir) -> Path:
    """A new one whenever the top manifest changes: CMake and Meson keep the defaults that they first read."""
    check = binding.check
    tops = (globs.join(check.dir, name) for name in (binding.tool.configs if binding.tool else ()))
    builds = workdir.cache / f"build-{cache.digest(check.dir, check.before[:1])[:12]}"
    current = builds / cache.digest([workdir.files.read(path) for path in tops])[:12]
    for stale in set(builds.glob("*")) - {current}:
        system.remove_tree(stale)
    return current


def invocation(binding: Binding, argv: Argv, workdir: Workdir, scratch: Path) -> tuple[Argv, dict[str, str]]:
    """`scratch` is a folder for this run alone, made here if it is needed."""
    check, tool = binding.check, binding.tool

    def filled(word: str) -> str:
        report = scratch / "report"
        if "{report}" in word or "{scratch}" in word:
            report.mkdir(mode=0o700, parents=True, exist_ok=True)
        if "{cache}" in word:
            workdir.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        word = word.replace("{report}/", f"{report}{os.sep}").replace("{report}", str(report / "report"))
        word = word.replace("{scratch}", str(scratch)).replace("{cache}", str(workdir.cache))
        return word.replace("{check}", cache.digest(check.id)[:12]).replace("{assets}", _ASSETS)

    ours = {**(tool.env if tool else {}), **workdir.ours}
    variables = {**workdir.variables, **{name: filled(value) for name, value in ours.items()}}
    if check.shell:
        return system.in_shell(argv[0]), variables
    if tool:
        given = set(argv)  # A file of the project's may have a placeholder in its name.
        flagged = with_flags(tool, argv, _occasional_flags(binding, tool, argv, workdir))
        argv = tuple(word if word in given else filled(word) for word in flagged)
    if check.before:
        workdir.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        argv = tuple(_placed(word, binding, workdir) for word in argv)
    program = (str(workdir.program), *binding.program[1:]) if binding.program else argv[:1]
    return (*program, *argv[1:]), variables


def _occasional_flags(binding: Binding, tool: Tool, argv: Argv, workdir: Workdir) -> list[str]:
    folders = globs.ancestors(binding.check.dir)
    flags = [
        flag
        for name, wanted in tool.flags_with.items()
        if any(globs.join(folder, name) in workdir.files.paths for folder in folders)
        for flag in wanted
    ]
    option = tool.interpreter_flag
    if binding.interpreter and option and not any(word.startswith(option) for word in argv):
        flags += [option, leaks.retarget(str(binding.interpreter), workdir.moves)]
    return flags
