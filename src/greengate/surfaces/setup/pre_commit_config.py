"""Adding our entry to `.pre-commit-config.yaml` and taking it out, as text, so that the rest stays as it is."""

from __future__ import annotations

import json
import re

import yaml

from greengate.errors import GreengateError
from greengate.surfaces.setup.source import Source

NAME = ".pre-commit-config.yaml"
_IDS = {"greengate": "pre-commit", "greengate-push": "pre-push"}
_TYPES_KEY = "default_install_hook_types"
_TYPES = f"{_TYPES_KEY}: [pre-commit, pre-push] # for greengate"


def with_hooks(text: str, source: Source | None) -> str:
    """With no source, the hooks call the `greengate` on PATH."""
    newline, lines = _split(text)
    if not _keys(text):
        lines[-1:] = [*filter(None, lines[-1:]), "repos: []", ""]
    keys = _keys(newline.join(lines))
    key, repos = _repos(keys)
    present = {_id(hook) for repo in repos.value for hook in _hooks(repo)}
    if not (missing := [each for each in _IDS if each not in present]):
        return text
    entry = _entry(missing, source)
    if repos.flow_style and repos.value:
        raise _by_hand("lists its repos on one line", entry)
    if repos.flow_style:
        at, indent = key.start_mark.line + 1, 2
        lines[at - 1] = re.sub(r" *\[ *\]", "", lines[at - 1], count=1)
    else:
        at = _end(repos.value[-1])
        indent = _dash(lines, repos.value[-1])[1]
    lines[at:at] = [" " * indent + line for line in entry]
    if _TYPES_KEY not in keys:
        lines.insert(key.start_mark.line, _TYPES)
    edited = newline.join(lines)
    before, after = _loaded(text), _loaded(edited)
    if after is None or after[:-1] != (before or []):
        raise _by_hand("has a layout that greengate cannot add to", entry)
    return edited


def without_hooks(text: str) -> str:
    newline, lines = _split(text)
    if not (keys := _keys(text)):
        return text
    key, repos = _repos(keys)
    left = len(repos.value)
    for repo in reversed(repos.value):
        hooks = _hooks(repo)
        ours = [hook for hook in hooks if _id(hook) in _IDS]
        whole = bool(ours) and len(ours) == len(hooks)
        left -= whole
        for node in [repo] if whole else reversed(ours):
            del lines[_dash(lines, node)[0] : _end(node)]
    if repos.value and not left:
        lines[key.start_mark.line] = lines[key.start_mark.line].replace(":", ": []", 1)
    return newline.join(line for line in lines if line != _TYPES)


def is_empty(text: str) -> bool:
    return text.strip() == "repos: []"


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


def _split(text: str) -> tuple[str, list[str]]:
    newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
    return newline, text.split(newline)


def _loaded(text: str) -> list[object] | None:
    try:
        return list((yaml.safe_load(text) or {}).get("repos", ()))
    except (yaml.YAMLError, TypeError):
        return None


def _keys(text: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise GreengateError(f"{NAME} is not valid YAML: {error}", "Mend it, and run again.") from None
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


def _dash(lines: list[str], item: yaml.Node) -> tuple[int, int]:
    """The line and column of the dash that opens a list's item."""
    line = item.start_mark.line
    for at, opening in ((line, lines[line][: item.start_mark.column]), (line - 1, lines[line - 1])):
        if opening.strip() == "-":
            return at, opening.index("-")
    raise GreengateError(
        f"{NAME} has a list that greengate cannot edit, at line {line + 1}.", "Edit it by hand."
    )


def _end(node: yaml.Node) -> int:
    """The line after a node's last. A block's own end lies beyond the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        lasts = [each[1] if isinstance(each, tuple) else each for each in node.value]
        return max(map(_end, lasts))  # An alias has the place of its anchor.
    return int(node.end_mark.line + bool(node.end_mark.column))


def _by_hand(why: str, entry: list[str]) -> GreengateError:
    return GreengateError(f"{NAME} {why}, so it was left alone.", "\n".join(["Add this to `repos`:", *entry]))
