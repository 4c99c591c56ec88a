"""A hook that a change took out of pre-commit's or prek's configuration, and that nothing runs in its place."""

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
#: Hooks whose work the syntax tier or the review does, and those that check only the configuration itself.
_BUILT_IN = (
    *("check-ast", "check-json", "check-toml", "check-yaml", "check-merge-conflict", "detect-private-key"),
    *("check-hooks-apply", "check-useless-excludes", "identity"),
)


def removed_hooks(diff: Diff, file: FileDiff) -> Iterator[Finding]:
    folder = (file.edit.old or file.path).rpartition("/")[0] or "."
    base, candidate = Survey(diff.change.base), Survey(diff.change.candidate)
    old, new = _hooks(base, folder), _hooks(candidate, folder)
    kept = {name for names in new.values() for name in names}
    lost = {name: hook for hook, names in old.items() for name in sorted(names - kept)}
    added = {hook: names for hook, names in new.items() if hook not in old or names - old[hook]}
    others = [hook for hook, names in old.items() if not names and hook not in new and hook not in _BUILT_IN]
    if not (lost or others) or candidate.problems:
        return
    before, after = (detect(side).checks for side in (diff.change.base, diff.change.candidate))
    had = {check.tool or check.id for check in before}
    gained = {
        check.kind for check in after if (check.tool or check.id) not in had and not check.needs_hook_runner
    }
    gained |= {tools.find(name).kind for names in added.values() for name in names}
    gained |= set(filter(None, map(kind_of, added)))
    adopts_greengate = "greengate" in file.added_text
    for name, hook in () if adopts_greengate else lost.items():
        tool = tools.find(name)
        has_work = candidate.under(folder, *tool.sources) or not base.under(folder, *tool.sources)
        if has_work and gained.isdisjoint(_peers(tool)) and not _is_taken_over(tool, after, diff, file):
            yield _finding(file, hook, tool.kind)
    # What such a hook checks is not known, so any new hook or linter may be its replacement.
    if not added and gained.isdisjoint(LINT | FORMAT) and not _linter_settings_grew(None, after, diff, file):
        moved = {check.hook for check in after}
        for hook in others:
            if hook not in moved and not _is_configured(hook, diff):
                yield _finding(file, hook, Kind.LINT)


def _finding(file: FileDiff, hook: str, kind: Kind) -> Finding:
    message = f"The hook `{hook}` no longer runs, which {effect({kind})}."
    return finding(
        "loosened-check", message, file.path, file.line_with(hook) if file.edit.new else None, hides={kind}
    )


def _is_configured(word: str, diff: Diff) -> bool:
    return any(each.path.endswith("greengate.toml") and word in each.added_text for each in diff.written)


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
    if any(check.tool == tool.name for check in checks) or _is_configured(tool.command[0], diff):
        return True
    return _linter_settings_grew(tool, checks, diff, file)


def _linter_settings_grew(tool: Tool | None, checks: tuple[Check, ...], diff: Diff, file: FileDiff) -> bool:
    """Those of a peer of this tool; with None, of any linter or formatter."""
    edited = [each for each in diff.written if each is not file and each.added]
    kinds = _peers(tool) if tool else LINT | FORMAT
    peers = {check.tool for check in checks if check.tool and check.kind in kinds}
    return any(
        globs.named(peer.configs)(each.path)
        and (peer.command[0] in each.path or f"tool.{peer.command[0]}" in _grown_tables(each))
        for peer in map(tools.find, peers)
        if not tool or not set(peer.sources).isdisjoint(tool.sources)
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
