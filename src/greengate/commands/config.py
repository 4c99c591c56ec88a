"""Reading and changing the user's own settings: for one repository, or for all."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterator

from greengate.config import layers
from greengate.config.layers import Layer
from greengate.errors import GreengateError, nearest
from greengate.gate import policy
from greengate.model import REVIEW_RULES
from greengate.repo import snapshot
from greengate.repo.repository import Repository
from greengate.store import places, preferences, saving


def in_force(repository: Repository | None) -> dict[str, object]:
    """Each dotted key's value: in this repository, or from the user's file alone."""
    given = (
        policy.layers_of(repository, repository.tree(snapshot.take(repository).tree))
        if repository
        else policy.user_layers()
    )
    settings = policy.validated(given)
    table = json.loads(json.dumps(dataclasses.asdict(settings)))
    table["review"] = {**REVIEW_RULES, **settings.review}
    table["checks"] = {entry.pop("id"): entry for entry in table["checks"]}
    return dict(_flattened(table, ""))


def value_of(repository: Repository | None, key: str) -> object:
    values = in_force(repository)
    below = {
        name.removeprefix(f"{key}."): value for name, value in values.items() if name.startswith(f"{key}.")
    }
    if key in values or below:
        return values.get(key, below)
    raise GreengateError(f"`{key}` is not a setting, or is not set.", nearest(key, values))


def set_private(repository: Repository, key: str, value: object) -> None:
    """Set a key for this repository, or with None remove it. A value that would not work is refused."""
    if value is not None:
        tree = repository.tree(snapshot.take(repository).tree)
        typed = layers.dotted_layer("The value", {key: value})
        policy.profile_of(tree, policy.validated([*policy.layers_of(repository, tree), *typed]))
    elif key not in preferences.settings(repository.common_dir):
        raise GreengateError(
            f"`{key}` is not set in {policy.PRIVATE}.",
            nearest(key, preferences.settings(repository.common_dir)),
        )
    preferences.set_setting(repository.common_dir, key, value)


def set_for_user(key: str, value: object) -> None:
    from greengate.config import user_file

    path = places.user_config().resolve()
    if value is not None:
        policy.validated(layers.dotted_layer("The value", {key: value}))
    current = next(iter(policy.user_layers()), Layer(str(path), "toml", b""))
    current.table()  # A file that cannot be read is named, and left alone.
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        saving.replace(path, user_file.edited(current.content, key, value))
    except OSError as error:
        raise places.unwritable(path.parent, error) from None


def _flattened(table: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", value
