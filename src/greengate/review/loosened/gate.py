"""greengate's own configuration, where a change made it more lenient."""

from __future__ import annotations

from collections.abc import Iterator

from greengate.config.layers import PROJECT_FILES, Table
from greengate.config.settings import Settings
from greengate.model import REVIEW_RULES, Finding, Kind, Stage, Tier
from greengate.review.configuration import parsed
from greengate.review.diff import Diff, FileDiff, finding
from greengate.review.hiding import ANY, effect
from greengate.review.source import Source

_SEVERITIES = ("off", "notice", "warning", "error")
_STRICTNESS = ("never", "ci", "always")
#: Keys, each with its table, that are on unless they are set to false.
_SWITCHES = (("", "detect"), ("agent", "enabled"), ("agent", "review"), ("agent", "headless"))

#: What changed, a word on the line that says so, and the kinds of check that it affects.
Loosening = tuple[str, str, frozenset[Kind]]


def loosened_gate(diff: Diff) -> Iterator[Finding]:
    files = [
        file
        for name in reversed([*PROJECT_FILES])
        for file in diff.written
        if name in (file.edit.old, file.edit.new)
        and (name != "pyproject.toml" or "greengate" in file.old.text + file.new.text)
    ]
    # Read together, so that settings may move from one of these files to another.
    old, new = _merged([file.old for file in files]), _merged([file.new for file in files])
    if old is None or new is None:
        return
    for what, word, kinds in (*_general(old, new), *_checks(old, new, diff)):
        file = _holder(files, word)
        line = file.line_with(word) if file.edit.new else None
        yield finding("loosened-check", f"{what}, which {effect(kinds)}.", file.path, line, hides=kinds)


def _holder(files: list[FileDiff], word: str) -> FileDiff:
    return next((file for file in files if word in file.added_text), files[0])


def _merged(sources: list[Source]) -> Table | None:
    merged: Table = {}
    for source in reversed([source for source in sources if source.path in PROJECT_FILES]):
        table = parsed(source)
        if table is None:
            return None
        merged |= _table(_table(table, "tool"), "greengate") if source.path == "pyproject.toml" else table
    return merged


def _general(old: Table, new: Table) -> Iterator[Loosening]:
    ignored = set(_strings(old, "ignore"))
    for pattern in _strings(new, "ignore"):
        if pattern not in ignored and not pattern.startswith("!"):
            yield f"`ignore` now has `{pattern}`", pattern, ANY
    for rule, path in sorted(_ignored_rules(new) - _ignored_rules(old)):
        yield f"`{rule}` is now ignored in `{path}`", path, ANY
    if _is_lower(_STRICTNESS, new.get("strict", "ci"), old.get("strict", "ci")):
        yield f"`strict` was lowered to `{new.get('strict', 'ci')}`", "strict", ANY
    if new.get("review_only") is True and old.get("review_only") is not True:
        yield "`review_only` was turned on", "review_only", ANY
    for grant in sorted(set(_strings(old, "require_grants")) - set(_strings(new, "require_grants"))):
        yield f"`require_grants` no longer has `{grant}`", "require_grants", ANY
    for table, key in _SWITCHES:
        was, now = ((_table(side, table) if table else side).get(key) for side in (old, new))
        if now is False and was is not False:
            yield f"`{f'{table}.{key}'.lstrip('.')}` was turned off", key, ANY
    for rule, default in REVIEW_RULES.items():
        was, now = (_table(side, "review").get(rule, default) for side in (old, new))
        if _is_lower(_SEVERITIES, now, was):
            yield f"The review rule `{rule}` was lowered to `{now}`", rule, ANY
    for stage in Stage:
        tiers = Settings().tiers_at(stage)
        was, now = (_strings(_table(side, "stages"), stage, tiers) for side in (old, new))
        if dropped := [tier for tier in Tier if tier in was and tier not in now]:
            kinds = frozenset(kind for kind in Kind if kind.tier in dropped)
            yield f"The stage `{stage}` no longer runs `{', '.join(dropped)}`", stage, kinds


def _checks(old: Table, new: Table, diff: Diff) -> Iterator[Loosening]:
    before, after = _by_id(old), _by_id(new)
    for name in before | after:
        was, now = before.get(name, {}), after.get(name, {})
        kinds = frozenset(kind for kind in Kind if kind == (was.get("kind") or now.get("kind"))) or ANY
        # A check that this change adds with its own command had nothing to lose.
        existed = name in before or "command" not in now
        if was.get("enabled") is False:
            continue
        if existed and now.get("enabled") is False:
            yield f"The check `{name}` was disabled", "enabled", kinds
        elif existed and now.get("advisory") is True and was.get("advisory") is not True:
            yield f"The check `{name}` was made advisory", "advisory", kinds
        elif "command" in was and not now:
            if not any(was["command"] == other.get("command") for other in after.values()):
                yield f"The check `{name}` was removed", name, kinds
        elif "command" in now and now["command"] != was.get("command") and (was or _was_detected(name, diff)):
            yield f"The command of the check `{name}` was replaced", "command", kinds
        elif (
            was and "paths" in now and not set(_strings(was, "paths", ("**",))) <= set(_strings(now, "paths"))
        ):
            yield f"The check `{name}` now covers other paths", "paths", kinds


def _was_detected(name: str, diff: Diff) -> bool:
    """Whether an entry of this id changes a detected check, and does not add one."""
    from greengate.detect.repository import detect

    return any(check.id == name for check in detect(diff.change.base).checks)


def _by_id(table: Table) -> dict[str, Table]:
    return {str(check.get("id") or check.get("name")): check for check in _tables(table, "checks")}


def _ignored_rules(table: Table) -> set[tuple[str, str]]:
    entries = _tables(table, "ignore_rules")
    return {(str(entry.get("rule")), path) for entry in entries for path in _strings(entry, "paths", ("**",))}


def _is_lower(order: tuple[str, ...], now: object, was: object) -> bool:
    return now in order and was in order and order.index(now) < order.index(was)


def _table(table: Table, key: str) -> Table:
    value = table.get(key)
    return value if isinstance(value, dict) else {}


def _tables(table: Table, key: str) -> list[Table]:
    value = table.get(key)
    return [member for member in value if isinstance(member, dict)] if isinstance(value, list) else []


def _strings(table: Table, key: str, default: tuple[str, ...] = ()) -> list[str]:
    value = table.get(key)
    return [str(member) for member in (value if isinstance(value, list) else default)]
