"""Running less than the whole of a check, only where that cannot hide a failure."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from greengate import globs, system
from greengate.model import Change, Check
from greengate.run.inputs import Inputs
from greengate.run.placeholder import PLACEHOLDER, filled
from greengate.tools.commandline import as_target, split, with_targets
from greengate.tools.tool import Argv, Scope, Tool


def takes_files(check: Check) -> bool:
    """Whether the user's own command asks for the changed files."""
    return any(PLACEHOLDER in word for word in check.argv)


def files_to_check(
    check: Check,
    tool: Tool | None,
    inputs: Inputs,
    change: Change,
    touched: Sequence[str],
    *,
    by_imports: bool,
) -> list[str] | None:
    """The only files that the check needs to see, or None if it must see everything."""
    links = {edit.new for edit in change.edits if not edit.regular}
    present = [path for path in touched if path in change.candidate.paths and path not in links]
    if check.covers and (not check.per_file or any(map(inputs.is_config, touched))):
        return None
    if takes_files(check):
        return among_targets(check, tool, inputs, present)
    if not (tool and tool.file_flags is not None) or any(map(inputs.is_config, touched)):
        return None
    line = split(tool, check.argv)
    unknown = (
        each for each in line.targets if _is_pattern(each) and not (tool.takes_globs and _is_plain_glob(each))
    )
    if not line.certain or line.tail or any(unknown):
        return None
    if links or (tool.sees_layout and any(e.old != e.new and inputs.is_source(e.path) for e in change.edits)):
        return None
    if not check.per_file:
        read = list(filter(inputs.is_started_by, touched))
        scope = Scope(check.argv, check.dir, read, change.candidate, change.base)
        affected = (
            tool.affected(scope) if tool.affected and by_imports and set(read) <= set(present) else None
        )
        if affected is None:
            return None
        present = list(affected)
    if any(globs.join(check.dir, target) in present for target in line.targets):
        return None  # A file that the project names is checked whatever its name or the tool's exclusions.
    files = among_targets(check, tool, inputs, present)
    fits = sum(len(path) + 3 for path in files) < system.COMMAND_LINE_LIMIT
    return files if fits and can_be_named(tool, files) and not any(map(_is_pattern, files)) else None


def can_be_named(tool: Tool, paths: Iterable[str]) -> bool:
    return not (tool.never_named and any(map(globs.named(tool.never_named), paths)))


def among_targets(check: Check, tool: Tool | None, inputs: Inputs, paths: Iterable[str]) -> list[str]:
    """Those of the paths that the whole check would check."""
    if tool is None or takes_files(check):
        return [path for path in paths if inputs.is_covered(path)]
    targets = split(tool, check.argv).targets or (".",)
    wanted, unwanted = (
        [each for each in targets if each.startswith("!") is is_not] for is_not in (False, True)
    )

    def is_among(path: str, given: Iterable[str]) -> bool:
        return any(_stands_for(globs.join(check.dir, each.removeprefix("!")), path) for each in given)

    return [
        path
        for path in paths
        if inputs.is_source(path) and is_among(path, wanted) and not is_among(path, unwanted)
    ]


def _stands_for(target: str, path: str) -> bool:
    if not _is_pattern(target):
        return globs.is_under(path, target)
    from greengate.detect.patterns import without_braces
    from greengate.detect.workspaces import matches

    return any(matches(path.split("/"), each.split("/")) for each in without_braces(target))


def _is_plain_glob(target: str) -> bool:
    """Only the part of the syntax on which all tools agree: `*`, `**`, `?`, `{a,b}` and a leading `!`."""
    return (
        re.fullmatch(r"!?(?:[\w@./*?-]|\{[\w./*-]*(?:,[\w./*-]*)+\})+", target) is not None
        and ".." not in target
    )


def _is_pattern(name: str) -> bool:
    """Some tools read a name such as `[slug].ts` as a pattern."""
    return any(sign in name for sign in "*?[]{}()!\\\n")


def commands_for(check: Check, tool: Tool | None, files: Sequence[str]) -> Iterator[Argv]:
    """The check's command on these files, in as many parts as a command line needs."""
    for batch in batches([as_target(globs.relative(path, check.dir)) for path in files]):
        if check.shell:
            yield (filled(check.argv[0], batch),)
        elif tool is None or takes_files(check):
            yield tuple(part for word in check.argv for part in (batch if word == PLACEHOLDER else (word,)))
        else:
            yield with_targets(tool, check.argv, batch, tool.file_flags or ())


def related_command(check: Check, tool: Tool | None, inputs: Inputs, change: Change) -> Argv | None:
    """A command for just the part that the change can affect, where the tool has one."""
    if tool is None or tool.related is None or check.before:
        return None
    read = [path for path in change.paths if inputs.is_started_by(path)]
    gone = any(path not in change.candidate.paths for path in read)
    if not read or gone or any(map(inputs.is_config, read)) or not all(edit.regular for edit in change.edits):
        return None
    argv = tool.related(Scope(check.argv, check.dir, read, change.candidate))
    return argv if argv and len(system.quote(argv)) < system.COMMAND_LINE_LIMIT else None


def batches(names: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for name in names:
        length = len(system.quote([name]).encode(errors="surrogateescape")) + 1
        if batch and size + length > system.COMMAND_LINE_LIMIT:
            yield batch
            batch, size = [], 0
        batch.append(name)
        size += length
    if batch:
        yield batch
