"""The user's grants and private settings. What changes while an agent works waits for the user's word."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path

from greengate.config.layers import Layer, dotted_layer
from greengate.gate import policy
from greengate.model import Grant
from greengate.store import places, preferences, unconfirmed

#: By `grant NAME`, `setting KEY` or USER_FILE. One that is not set is absent.
Decisions = Mapping[str, object]
USER_FILE = "your settings file"


def in_force(common_dir: Path) -> dict[str, object]:
    """As they hold for an agent: with the earlier value of each that was changed and not confirmed."""
    decided = _stored(common_dir)
    for key, (before, after) in unconfirmed.read(common_dir).items():
        if decided.get(key) == after:
            decided[key] = before
    return {key: value for key, value in decided.items() if value is not None}


def hold_back(common_dir: Path, earlier: Decisions, answered: Decisions) -> list[str]:
    """Keep the earlier value of each that changed, but for the user's own answers. Returns the changes, in words."""
    now, stored = in_force(common_dir), _stored(common_dir)
    changed = [key for key in sorted({*now, *earlier}) if now.get(key) != earlier.get(key)]
    changed = [key for key in changed if key not in answered or now.get(key) != answered[key]]
    unconfirmed.add(common_dir, {key: (earlier.get(key), stored.get(key)) for key in changed})
    return [_described(key, stored.get(key)) for key in changed]


def grants_in(decided: Decisions) -> dict[Grant, bool]:
    return {grant: bool(decided[f"grant {grant}"]) for grant in Grant if f"grant {grant}" in decided}


def layers_in(decided: Decisions) -> tuple[list[Layer], list[Layer]]:
    """The user's settings for every repository, and for this one."""
    text = decided.get(USER_FILE)
    private = {
        key.removeprefix("setting "): value for key, value in decided.items() if key.startswith("setting ")
    }
    everywhere = (
        [Layer(str(places.user_config()), "toml", os.fsencode(text))] if isinstance(text, str) else []
    )
    return everywhere, dotted_layer(policy.PRIVATE, private)


def _stored(common_dir: Path) -> dict[str, object]:
    return {
        **{f"grant {grant}": allowed for grant, allowed in preferences.grants(common_dir).items()},
        **{f"setting {key}": value for key, value in preferences.settings(common_dir).items()},
        USER_FILE: next((os.fsdecode(layer.content) for layer in policy.user_layers()), None),
    }


def _described(key: str, value: object) -> str:
    kind, _, name = key.partition(" ")
    if key == USER_FILE:
        return f"{places.user_config()} was edited"
    if kind == "grant":
        return f"the grant `{name}` was {'withdrawn' if value is None else 'allowed' if value else 'denied'}"
    return f"`{name}` was unset" if value is None else f"`{name}` was set to {json.dumps(value)}"
