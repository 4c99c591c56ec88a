"""Line by line findings from a formatter that only names files.

It says the same of an unformatted file that was made worse, so each version of a changed file is formatted.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from greengate import globs, process
from greengate.model import Files, Finding
from greengate.run.bind import Binding
from greengate.run.outcome import Outcome
from greengate.text import decode
from greengate.tools.commandline import as_target, split
from greengate.tools.parsers.diff import findings_between
from greengate.values import replace

#: Past this many files, as when a whole project is reformatted, the rest are checked file by file.
_MOST_FILES = 100


def by_line(
    outcome: Outcome,
    binding: Binding,
    files: Files,
    root: Path,
    name_now: Callable[[str], str | None],
    chosen: frozenset[str],
) -> Outcome:
    """`chosen` holds the candidate's names of the files to look into."""
    findings: list[Finding] = []
    for finding in outcome.findings:
        path = finding.path
        name = name_now(path) if path and finding.line is None else None
        lines = (
            _lines(binding, root, path, name, files.read(path) or b"")
            if path and name in chosen and name
            else []
        )
        findings += [replace(each, source=finding.source) for each in lines] or [finding]
    return replace(outcome, findings=tuple(findings))


def files_to_look_into(candidate: Outcome, is_edited: Callable[[str], bool]) -> frozenset[str]:
    named = [f.path for f in candidate.findings if f.path and f.line is None and is_edited(f.path)]
    return frozenset(named[:_MOST_FILES])


def _lines(binding: Binding, root: Path, path: str, name: str, data: bytes) -> list[Finding]:
    tool, check = binding.tool, binding.check
    assert tool
    assert tool.reformat
    target = as_target(globs.relative(name, check.dir))
    own = [word for word in split(tool, check.argv).options if word not in tool.required]
    ours = [word.replace("{file}", target) for word in tool.reformat[1:]]
    subcommand = list(takewhile(lambda word: not word.startswith("-"), ours))
    argv = [*binding.program, *subcommand, *own, *ours[len(subcommand) :]]
    done = process.ask(argv, root / check.dir, {**binding.variables, **tool.env}, data)
    return findings_between(path, decode(data), decode(done.stdout)) if done and not done.exit_code else []
