"""The command that mends what a check found."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from greengate import globs, system
from greengate.run.bind import Binding, user_variables
from greengate.tools.commandline import as_target, split
from greengate.tools.tool import Argv


def fixer(binding: Binding, paths: Sequence[str]) -> Argv | None:
    """The tool's fixing command with the project's own options, on these files if it can be given files."""
    tool, check = binding.tool, binding.check
    if tool is None or tool.fix is None or not paths:
        return None
    line = split(tool, check.argv)
    options = (
        [word for word in line.options if word not in (*tool.required, *tool.fix)] if line.certain else []
    )
    if tool.file_flags is None:
        return (*tool.fix, *options, *line.targets, *line.tail)
    files = (as_target(globs.relative(path, check.dir)) for path in dict.fromkeys(paths))
    return (*tool.fix, *options, *files)


def fix_command(binding: Binding, root: Path, paths: Sequence[str]) -> str | None:
    """The fixer as a user would type it at the repository's root."""
    argv = fixer(binding, paths)
    if argv is None:
        return None
    folder = binding.check.dir
    program = system.which(argv[0], binding.variables["PATH"])
    if program and program != system.which(argv[0], user_variables()["PATH"]):
        inside = program.is_relative_to(root)
        argv = (
            globs.relative(program.relative_to(root).as_posix(), folder) if inside else str(program),
            *argv[1:],
        )
    return system.quote(argv) if folder == "." else f"cd {system.quote([folder])} && {system.quote(argv)}"
