"""The command that fixes what a check found: showing it, and running it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from greengate import globs, system
from greengate.detect.ecosystem import Workdir
from greengate.model import Finding, Kind
from greengate.process import Cancellation, launch
from greengate.run.bind import Binding
from greengate.run.invocation import invocation
from greengate.run.narrow import batches, can_be_named, commands_for, takes_files
from greengate.run.variables import user_variables
from greengate.store import places
from greengate.tools.commandline import as_target, split
from greengate.tools.reading import ParsedOutput
from greengate.tools.tool import Argv


def fixer(binding: Binding, paths: Sequence[str], *, flagged: bool = False) -> Argv | None:
    """The tool's fixing command with the project's own options, on these files if it can be given files.

    `flagged` says that the tool has found fault with each of them, so that its exclusions need no keeping.
    """
    tool, check = binding.tool, binding.check
    if tool is None or tool.fix is None or not paths:
        return None
    line = split(tool, check.argv)
    options = (
        [word for word in line.options if word not in (*tool.required, *tool.fix)] if line.certain else []
    )
    if not _takes_files(binding, paths, flagged=flagged):
        tail = [word for word in line.tail if word not in tool.required]
        return (*tool.fix, *options, *line.targets, *(tail if tail[1:] else ()))
    files = (as_target(globs.relative(path, check.dir)) for path in dict.fromkeys(paths))
    return (*tool.fix, *options, *files)


def _takes_files(binding: Binding, paths: Sequence[str], *, flagged: bool) -> bool:
    tool = binding.tool
    if tool and tool.file_flags is not None:
        return flagged or can_be_named(tool, paths)
    return flagged and binding.check.per_file


def apply(
    binding: Binding, paths: Sequence[str], workdir: Workdir, timeout: float, cancellation: Cancellation
) -> str | None:
    """Run the fixer. Returns why it was ended, if it was; what it could not fix, a check will show."""
    if binding.check.shell and not binding.tool:
        return _apply_line(binding, paths, workdir, timeout, cancellation)
    for batch in batches(paths) if _takes_files(binding, paths, flagged=False) else [list(paths)]:
        argv = fixer(binding, batch) or ()
        scratch = places.scratch_name(workdir.cache)
        _, variables = invocation(binding, binding.check.argv, workdir, scratch)
        same = binding.program and argv[0] == binding.check.argv[0]
        program = (str(workdir.program), *binding.program[1:]) if same else argv[:1]
        done = launch(
            (*program, *argv[1:]), workdir.root / binding.check.dir, variables, timeout, cancellation
        )
        system.remove_tree(scratch)
        if done.ended or done.exit_code < 0:
            return done.ended or "it was killed"
    return None


def _apply_line(
    binding: Binding, paths: Sequence[str], workdir: Workdir, timeout: float, cancellation: Cancellation
) -> str | None:
    """The user's own `fix`, which the binding holds as its command."""
    check = binding.check
    for (line,) in commands_for(check, None, paths) if takes_files(check) else [check.argv]:
        done = launch(
            system.in_shell(line), workdir.root / check.dir, workdir.variables, timeout, cancellation
        )
        if done.ended or done.exit_code < 0 or done.exit_code > 128:
            return done.ended or "it was killed"
        if done.exit_code in (126, 127):
            return "its program was not found"
    return None


def fix_command(
    binding: Binding, root: Path, parsed: ParsedOutput, new: Iterable[Finding], touched: Sequence[str] | None
) -> str | None:
    """What fixes these findings, as a user would type it at the repository's root.

    `touched` are the paths of the change, or None where every file is checked.
    """
    # No fixer repairs code that does not parse or compile.
    is_linter = binding.tool is not None and binding.tool.kind is Kind.LINT
    paths = [
        each.path
        for each in new
        if each.path and each.path not in parsed.unread and (each.fixable or not is_linter)
    ]
    if binding.check.fix:
        return system.quote(["greengate", "fix", "--only", binding.check.id]) if new else None
    argv = None if parsed.stopped else fixer(binding, paths, flagged=True)
    if argv is None:
        return None
    if not _takes_files(binding, paths, flagged=True):
        # Run as it is, it would rewrite other files too. `greengate fix` runs nothing that needs a grant.
        changed = set(paths if touched is None else touched)
        own = [as_target(path) for path in dict.fromkeys(paths) if path in changed]
        return system.quote(["greengate", "fix", *own]) if own and not binding.check.grants else None
    folder = binding.check.dir
    program = system.which(argv[0], binding.variables["PATH"])
    if program and program != system.which(argv[0], user_variables()["PATH"]):
        inside = program.is_relative_to(root)
        argv = (
            globs.relative(program.relative_to(root).as_posix(), folder) if inside else str(program),
            *argv[1:],
        )
    return system.quote(argv) if folder == "." else f"cd {system.quote([folder])} && {system.quote(argv)}"
