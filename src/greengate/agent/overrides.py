"""`profile set`: replacing the command of a check, or of a kind of check, in the private settings."""

from __future__ import annotations

from collections.abc import Iterator

from greengate.commands import config
from greengate.errors import GreengateError, nearest
from greengate.gate import policy
from greengate.model import Check, Kind
from greengate.repo import snapshot
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree
from greengate.store import preferences

OFF, DEFAULT = "-", "default"
_KINDS = tuple(str(kind) for kind in Kind if kind not in (Kind.SYNTAX, Kind.MESSAGE))


def override(repository: Repository, key: str, command: str) -> str:
    """`key` is a kind or a check's id. Returns what was done."""
    checks = _without_overrides(repository, repository.tree(snapshot.take(repository).tree))
    ids = [check.id for check in checks if key in (check.kind, check.id)]
    if not ids and key not in _KINDS:
        choices = [*_KINDS, *(check.id for check in checks)]
        raise GreengateError(f"`{key}` is not a check's id, nor a kind of check.", nearest(key, choices))
    wanted: dict[str, object] = {}
    if command != DEFAULT:
        wanted = {f"checks.{each}.enabled": False for each in ids if each != key or command == OFF}
    if command not in (OFF, DEFAULT):
        wanted[f"checks.{key}.command"] = command
        wanted |= {f"checks.{key}.kind": key} if key in _KINDS else {}
    for name in (f"checks.{each}.{part}" for each in (*ids, key) for part in ("kind", "command", "enabled")):
        preferences.set_setting(repository.common_dir, name, None)
    for name, value in wanted.items():
        config.set_private(repository, name, value)
    return f"{key}: " + {OFF: "off", DEFAULT: "as detected"}.get(command, f"`{command}`")


def needless(repository: Repository, tree: Tree) -> Iterator[str]:
    """A word on each override that detection now reproduces."""
    for name, command in preferences.settings(repository.common_dir).items():
        key = name.removeprefix("checks.").removesuffix(".command")
        if name == f"checks.{key}.command":
            detected = [each for each in _without_overrides(repository, tree) if key in (each.kind, each.id)]
            if [each.command.split() for each in detected] == [str(command).split()]:
                yield f"Detection now finds your `{key}` command by itself. `/profile set {key} default` drops it."


def _without_overrides(repository: Repository, tree: Tree) -> tuple[Check, ...]:
    shared = [layer for layer in policy.layers_of(repository, tree) if layer.origin != policy.PRIVATE]
    return policy.profile_of(tree, policy.validated(shared)).checks
