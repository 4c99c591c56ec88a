"""Adding our entry to `.pre-commit-config.yaml` and taking it out, as text, so that the rest stays as it is."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

import yaml

from greengate.commands.source import Source
from greengate.errors import GreengateError

NAME = ".pre-commit-config.yaml"
_IDS = {"greengate": "pre-commit", "greengate-push": "pre-push"}
_TYPES_KEY = "default_install_hook_types"
_TYPES = f"{_TYPES_KEY}: [pre-commit, pre-push] # for greengate"


def with_hooks(text: str, source: Source | None) -> str:
    """With no source, the hooks call the `greengate` on PATH."""
    if not (missing := [each for each in _IDS if each not in _ids_in(text)]):
        return text
    entry = _entry(missing, source)
    edited = _edited(text, lambda lines: _add(lines, entry))
    if edited is None or _ids_in(edited) != _ids_in(text) | {*missing}:
        raise _by_hand("\n".join(["Add this to `repos`:", *entry]))
    return edited


def without_hooks(text: str) -> str:
    if _ids_in(text).isdisjoint(_IDS):
        return text
    edited = _edited(text, _remove)
    if edited is None or _ids_in(edited) != _ids_in(text) - {*_IDS}:
        raise _by_hand(f"Take out the hooks {' and '.join(f'`{each}`' for each in _IDS)} yourself.")
    return edited


def default_python(text: str) -> str | None:
    """The Python that the file names for all its hooks."""
    _, versions = _keys(text).get("default_language_version", (None, None))
    named = versions and _field(versions, "python")
    return str(named.value) if named and re.search(r"3\.\d", str(named.value)) else None


def is_empty(text: str) -> bool:
    return text.strip() == "repos: []"


def _edited(text: str, edit: Callable[[list[str]], None]) -> str | None:
    """None if the edit cannot be made, or would change the meaning of anything that is not ours."""
    mark = "\ufeff" * text.startswith("\ufeff")
    newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
    lines = text.removeprefix(mark).split(newline)
    try:
        edit(lines)
        edited = mark + newline.join(lines)
        return edited if _theirs(edited) == _theirs(text) else None
    except (GreengateError, LookupError, RecursionError):
        return None


def _add(lines: list[str], entry: list[str]) -> None:
    if not _keys("\n".join(lines)):
        lines[-1:] = [*filter(None, lines[-1:]), "repos: []", ""]
    keys = _keys("\n".join(lines))
    key, repos = _repos(keys)
    margin = key.start_mark.column
    if repos.flow_style:
        at, indent = key.start_mark.line + 1, margin + 2
        lines[at - 1] = re.sub(r": *\[ *\]", ":", lines[at - 1], count=1)
    else:
        at, indent = _end(repos.value[-1]), _dash(lines, repos.value[-1])[1]
    lines[at:at] = [" " * indent + line for line in entry]
    if _TYPES_KEY not in keys:
        lines.insert(key.start_mark.line, " " * margin + _TYPES)


def _remove(lines: list[str]) -> None:
    key, repos = _repos(_keys("\n".join(lines)))
    for repo in reversed(repos.value):
        for node in [repo] if _is_all_ours(repo) else reversed([*filter(_is_ours, _hooks(repo))]):
            del lines[_dash(lines, node)[0] : _end(node)]
    if all(map(_is_all_ours, repos.value)):
        lines[key.start_mark.line] = lines[key.start_mark.line].replace(":", ": []", 1)
    lines[:] = (line for line in lines if line.strip() != _TYPES)


def _theirs(text: str) -> dict[str, object]:
    """What the file says, less our hooks and the stages that we install them for."""
    keys = _keys(text)
    repos = [repo for repo in _repos(keys)[1].value if not _is_all_ours(repo)] if keys else []
    rest = {name: _meaning(value) for name, (_, value) in keys.items() if name != _TYPES_KEY}
    return rest | {"repos": list(map(_meaning, repos))}


def _meaning(node: yaml.Node) -> Any:
    if isinstance(node, yaml.MappingNode):
        return [(key.value, _meaning(value)) for key, value in node.value]
    if isinstance(node, yaml.SequenceNode):
        return [_meaning(each) for each in node.value if not _is_ours(each)]
    return node.value


def _ids_in(text: str) -> set[str]:
    keys = _keys(text)
    return {_id(hook) for repo in _repos(keys)[1].value for hook in _hooks(repo)} if keys else set()


def _entry(ids: list[str], source: Source | None) -> list[str]:
    if source:
        head = [f"- repo: {_scalar(source.address)}", f"  rev: {_scalar(source.ref)}", "  hooks:"]
        return [*head, *(f"    - id: {each}" for each in ids)]
    lines = ["- repo: local", "  hooks:"]
    for each in ids:
        stage = _IDS[each]
        fields = {"name": each, "entry": f"greengate hook {stage}", "language": "system", "types": "[]"}
        fields |= dict.fromkeys(("always_run", "require_serial", "verbose"), "true")
        fields["stages"] = "[pre-commit, pre-merge-commit, manual]" if stage == "pre-commit" else f"[{stage}]"
        lines += [f"    - id: {each}", *(f"      {name}: {value}" for name, value in fields.items())]
    return lines


def _scalar(value: str) -> str:
    return (
        value
        if re.fullmatch(r"[\w/][\w./:@+-]*", value) and yaml.safe_load(value) == value
        else json.dumps(value)
    )


def _keys(text: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise GreengateError(f"{NAME} is not valid YAML: {error}", "Fix the file, and run again.") from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise GreengateError(f"{NAME} has no `repos` key.", "Run `pre-commit migrate-config`, and run again.")
    return {str(key.value): (key, value) for key, value in root.value} if root else {}


def _repos(keys: dict[str, tuple[yaml.Node, yaml.Node]]) -> tuple[yaml.Node, yaml.SequenceNode]:
    key, repos = keys.get("repos", (None, None))
    if key is None or not isinstance(repos, yaml.SequenceNode):
        raise GreengateError(f"{NAME} has no list under `repos`.", "Write `repos: []` in it, and run again.")
    return key, repos


def _field(node: yaml.Node, name: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value for key, value in pairs if key.value == name), None)


def _hooks(repo: yaml.Node) -> list[yaml.Node]:
    hooks = _field(repo, "hooks")
    return hooks.value if isinstance(hooks, yaml.SequenceNode) else []


def _id(hook: yaml.Node) -> str:
    named = _field(hook, "id")
    return str(named.value) if named else ""


def _is_ours(hook: yaml.Node) -> bool:
    return _id(hook) in _IDS


def _is_all_ours(repo: yaml.Node) -> bool:
    return bool(_hooks(repo)) and all(map(_is_ours, _hooks(repo)))


def _dash(lines: list[str], item: yaml.Node) -> tuple[int, int]:
    """The line and column of the dash that opens a list's item. Raises LookupError if none does."""
    line = item.start_mark.line
    for at, opening in ((line, lines[line][: item.start_mark.column]), (line - 1, lines[line - 1])):
        if opening.partition("#")[0].strip() == "-":
            return at, opening.index("-")
    raise LookupError


def _end(node: yaml.Node) -> int:
    """The line after a node's last. A block's own end lies beyond the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        lasts = [each[1] if isinstance(each, tuple) else each for each in node.value]
        return max(map(_end, lasts))  # An alias has the place of its anchor.
    return int(node.end_mark.line + bool(node.end_mark.column))


def _by_hand(remedy: str) -> GreengateError:
    return GreengateError(f"{NAME} has a layout that greengate cannot edit, so it was left alone.", remedy)
