"""How instructions are delivered: our settings, over those of a `pi-agents-autoload.json`."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from greengate.agent.harness import Harness
from greengate.agent.instructions import patterns
from greengate.agent.instructions.instruction import text_of
from greengate.config.settings import AgentSettings, Settings
from greengate.text import load_jsonc
from greengate.values import frozen, replace

_AUTOLOAD = "pi-agents-autoload.json"


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


#: Its keys: our setting, what it must be, and the test of that.
_KEYS: dict[str, tuple[str, str, Callable[[Any], bool]]] = {
    "mode": (
        "instruction_mode",
        "auto, immediate or deferred",
        lambda value: value in ("auto", "immediate", "deferred"),
    ),
    "ignore": (
        "ignore_instructions",
        "a list of globs",
        lambda value: isinstance(value, list) and all(isinstance(each, str) for each in value),
    ),
    "maxBytes": ("carry_bytes", "a whole number, 0 or more", _is_count),
    "maxFiles": ("carry_files", "a whole number, 0 or more", _is_count),
}


@frozen
class Options:
    agent: AgentSettings = AgentSettings()
    #: Globs of instruction files, and gitignore patterns of folders.
    ignore: tuple[str, ...] = ()
    ignored_folders: tuple[str, ...] = ()

    def sends_system_messages(self, harness: Harness) -> bool:
        mode = self.agent.instruction_mode
        return mode == "immediate" or (mode == "auto" and harness.takes_system_messages)


def pi_folder() -> Path:
    return Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser().absolute()


def options_of(settings: Settings, projects: Sequence[Path], harness: Harness) -> tuple[Options, list[str]]:
    """The options, and what is wrong with the files that were passed over."""
    given: dict[str, Any] = {}
    problems = []
    for folder in dict.fromkeys([pi_folder(), *(each / ".pi" for each in projects if harness.trusted)]):
        try:
            given |= _read(folder / _AUTOLOAD)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError, RecursionError) as error:
            problems.append(f"{folder / _AUTOLOAD} is not used: {getattr(error, 'strerror', error)}.")
    unset = {
        key: value
        for key, value in given.items()
        if getattr(settings.agent, key) == getattr(AgentSettings, key)
    }
    agent = replace(settings.agent, **unset)
    try:
        ignore = tuple(map(patterns.tidied, agent.ignore_instructions))
    except ValueError as error:
        ignore = ()
        problems.append(f"No instruction is ignored: {error}.")
    return Options(agent, (*ignore, *(f"{glob}/**" for glob in ignore)), settings.ignore), problems


def _read(path: Path) -> dict[str, Any]:
    table = load_jsonc(text_of(str(path)))
    if not isinstance(table, dict):
        raise ValueError("it must hold an object")
    for key, value in table.items():
        if key not in (*_KEYS, "$schema"):
            raise ValueError(f"`{key}` is not one of {', '.join(_KEYS)}")
        if key in _KEYS and not _KEYS[key][2](value):
            raise ValueError(f"`{key}` must be {_KEYS[key][1]}")
    return {
        _KEYS[key][0]: tuple(value) if key == "ignore" else value
        for key, value in table.items()
        if key in _KEYS
    }
