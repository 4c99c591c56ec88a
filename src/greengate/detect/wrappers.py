"""Programs whose only job is to run another, such as `env`. An ecosystem's own are in its `wrappers.py`."""

from __future__ import annotations

import re

from greengate.detect.shell import FILES, UNKNOWN, Command, enter, split_assignments
from greengate.tools import registry
from greengate.values import replace

_MODULES = tuple(registry.each("wrappers"))
#: The words that name each, and its options that take a value.
_WRAPPERS: dict[str, str] = {
    **{name: valued for module in _MODULES for name, valued in getattr(module, "WRAPPERS", {}).items()},
    **dict.fromkeys(("mise exec", "time", "exec"), ""),
    "env": "-u",
    "xvfb-run": "-s -n",
    "xargs": "-n -P -I -L -d",
}
#: Where installers put programs.
_BINS = frozenset({"bin", ".bin", "Scripts", UNKNOWN})


def unwrap(command: Command) -> Command:
    """The command without its outermost wrapper or its program's path; the same object if it has none."""
    for module in _MODULES:
        inner: Command | None = module.unwrap(command) if hasattr(module, "unwrap") else None
        if inner:
            return inner
    folder, _, name = command.words[0].rpartition("/")
    if folder.rpartition("/")[2] in _BINS and name:
        return replace(command, words=(name, *command.words[1:]))
    for length in (3, 2, 1):
        if (valued := _WRAPPERS.get(" ".join(command.words[:length]))) is not None:
            return _wrapped(command, list(command.words[length:]), valued.split())
    return command


def _wrapped(command: Command, words: list[str], valued: list[str]) -> Command:
    folder, at = command.dir, 0
    while at < len(words) and (words[at].startswith("-") or words[at] == UNKNOWN):
        if words[at] == "-m":
            words[at:at] = ["python"]
            break
        option, equals, value = words[at].partition("=")
        at += 2 if option in valued and not equals else 1
        if option == "--directory" and at <= len(words):
            folder = enter(folder, value or words[at - 1])
    assigned, words = split_assignments(words[at:])
    if not words:
        return command
    # `npx eslint@9` and `uvx ruff==0.6` name a version too.
    words[0] = re.sub(r"(?<=.)(@|==).*", "", words[0])
    if command.words[0] == "xargs":
        words = [*(word for word in words if word != "{}"), FILES]
    return replace(command, words=tuple(words), dir=folder, env={**command.env, **assigned})
