"""A checker that a change took out of `.pre-commit-config.yaml`, and that nothing runs in its place."""

from __future__ import annotations

from collections.abc import Iterator

from greengate import globs, tools
from greengate.detect.calls import calls_of
from greengate.detect.repository import detect
from greengate.detect.script import kind_of
from greengate.detect.sources import hooks
from greengate.detect.survey import Survey
from greengate.model import Check, Finding, Kind
from greengate.review.diff import Diff, FileDiff, finding
from greengate.review.hiding import FORMAT, LINT, effect
from greengate.tools.tool import Tool

#: Each hook's id, with the catalogue's tools that it runs.
Hooks = dict[str, set[str]]


def removed_hooks(diff: Diff, file: FileDiff) -> Iterator[Finding]:
    folder = (file.edit.old or file.path).rpartition("/")[0] or "."
    base, candidate = Survey(diff.change.base), Survey(diff.change.candidate)
    old, new = _hooks(base, folder), _hooks(candidate, folder)
    kept = {name for names in new.values() for name in names}
    lost = {name: hook for hook, names in old.items() for name in sorted(names - kept)}
    added = {hook: names for hook, names in new.items() if hook not in old or names - old[hook]}
    if not lost or candidate.problems or any(hook.startswith("greengate") for hook in added):
        return
    before, after = (detect(side).checks for side in (diff.change.base, diff.change.candidate))
    had = {check.tool or check.id for check in before}
    gained = {check.kind for check in after if (check.tool or check.id) not in had}
    gained |= {tools.find(name).kind for names in added.values() for name in names}
    gained |= set(filter(None, map(kind_of, added)))
    for name, hook in lost.items():
        tool = tools.find(name)
        has_work = candidate.under(folder, *tool.sources) or not base.under(folder, *tool.sources)
        if has_work and gained.isdisjoint(_peers(tool)) and not _is_taken_over(tool, after, diff, file):
            message = f"The hook `{hook}` no longer runs, which {effect({tool.kind})}."
            yield finding(
                "loosened-check",
                message,
                file.path,
                file.line_with(hook) if file.edit.new else None,
                hides={tool.kind},
            )


def _hooks(survey: Survey, folder: str) -> Hooks:
    found: Hooks = {}
    for script in hooks.scripts(survey, folder):
        found.setdefault(script.name, set()).update(
            call.tool for call in calls_of(survey, script) if call.tool
        )
    return found


def _peers(tool: Tool) -> frozenset[Kind]:
    """The kinds of check that can do its work: linters sort imports and formatters lint."""
    return LINT | FORMAT if tool.kind in LINT | FORMAT else frozenset({tool.kind})


def _is_taken_over(tool: Tool, checks: tuple[Check, ...], diff: Diff, file: FileDiff) -> bool:
    """Whether it still runs, as a detected check or a configured one, or a peer's settings grew."""
    if any(check.tool == tool.name for check in checks):
        return True
    edited = [each for each in diff.written if each is not file and each.added]
    if any(each.path.endswith("greengate.toml") and tool.command[0] in each.added_text for each in edited):
        return True
    peers = {check.tool for check in checks if check.tool and check.kind in _peers(tool)}
    return any(
        globs.named(peer.configs)(each.path)
        and (peer.command[0] in each.path or f"tool.{peer.command[0]}" in _grown_tables(each))
        for peer in map(tools.find, peers)
        if not set(peer.sources).isdisjoint(tool.sources)
        for each in edited
    )


def _grown_tables(file: FileDiff) -> str:
    """The headings of the tables that lines were added to."""
    headings, current = set(), ""
    for number, line in enumerate(file.new.lines, 1):
        current = line if line.startswith("[") else current
        if number in file.added:
            headings.add(current)
    return "\n".join(headings)
