"""What, beside the tree, a result depends on. No part of it names a machine's paths."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from greengate import globs, tools
from greengate.detect import ecosystems
from greengate.model import Check
from greengate.process import Cancellation, launch
from greengate.repo.snapshot import stamp
from greengate.run.bind import Binding
from greengate.store import cache
from greengate.tools import registry
from greengate.tools.tool import Tool

#: A native program in one of these is a launcher that picks the real one.
_SHIM_FOLDERS = frozenset({"shims", ".volta", "aquaproj-aqua"})
_VERSION_SECONDS = 30


def command(check: Check) -> str:
    return cache.digest(
        check.argv, check.dir, check.shell, check.tool, check.parser, sorted(check.env.items()), check.before
    )


def machine(binding: Binding, root: Path, timeout: float, cancellation: Cancellation) -> str:
    """The tool's identity, the installed dependencies, and the settings that lie outside the repository."""
    tool = binding.tool
    if tool is None or not binding.program:
        return cache.digest(binding.marker, [_content(Path(word)) for word in binding.program[:1]])
    word = _family_word(tool).upper()
    variables = sorted(
        f"{name}={value}"
        for name, value in binding.variables.items()
        if name.startswith(word) or name in binding.check.variables
    )
    return cache.digest(
        _identity(binding, tool, root, timeout, cancellation),
        binding.marker,
        [variable.replace(str(root), "") for variable in variables],
        [_content(path) for path in (*configs_above(root, tool), *_user_configs(tool))],
    )


def watched(binding: Binding, root: Path) -> list[Path] | None:
    """The files and folders whose times show any change of `machine`, or None where only a program can tell."""
    tool, programs = binding.tool, [Path(word) for word in binding.program[:1]]
    names = {each.name for each in binding.ecosystems}
    found = [*programs, *map(Path, filter(None, binding.variables["PATH"].split(os.pathsep)))]
    if tool and programs:
        family = tools.family_of(tool.name)
        if ecosystems.find(family).identify(programs[0], root):
            names.add(family)
        elif _may_start_another(programs[0], tool):
            return None
        found += [*_config_places_above(root, tool), *_user_config_places(tool)]
    for name in names:
        if not registry.has(name, "watched"):
            return None
        found += registry.load(name, "watched").paths(root, binding.check.dir, binding.variables, programs)
    return found


def configs_above(root: Path, tool: Tool) -> list[Path]:
    """The tool's configuration files in the folders above the repository, the nearest first."""
    return [path for path in _config_places_above(root, tool) if os.path.isfile(path)]


def patterned_configs(tool: Tool) -> tuple[str, ...]:
    return tuple(name for name in tool.configs if re.search(r"[*?[]", name))


def _config_places_above(root: Path, tool: Tool) -> Iterator[Path]:
    patterned = patterned_configs(tool)
    for folder in root.parents:
        names = [name for name in tool.configs if name not in patterned]
        with suppress(OSError):
            names += sorted(filter(globs.named(patterned), os.listdir(folder))) if patterned else ()
        yield from (folder / name for name in names)


def _family_word(tool: Tool) -> str:
    return tool.name.partition("-")[0]


def _user_configs(tool: Tool) -> list[Path]:
    return [path for path in _user_config_places(tool) if os.path.isfile(path)]


def _user_config_places(tool: Tool) -> list[Path]:
    word, home = _family_word(tool), Path(os.path.expanduser("~"))
    own = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", word)
    return [
        own,
        *sorted(own.glob("*")),
        *(home / f".{word}{ending}" for ending in ("", "rc", ".ini", ".toml")),
    ]


def _may_start_another(program: Path, tool: Tool) -> bool:
    """Whether it is a script or a launcher, whose content does not show which version will run."""
    real = program.resolve()
    with open(real, "rb") as file:
        is_script = file.read(2) == b"#!" or real.suffix in (".cmd", ".bat")
    return bool(is_script or tool.shimmed or real.stem != program.stem or _SHIM_FOLDERS & set(program.parts))


def _identity(binding: Binding, tool: Tool, root: Path, timeout: float, cancellation: Cancellation) -> object:
    program = Path(binding.program[0])
    real = program.resolve()
    home = next((own.root for own in binding.installed if program.is_relative_to(own.root)), root)
    if identity := ecosystems.find(tools.family_of(tool.name)).identify(program, home):
        return identity
    if not _may_start_another(program, tool):
        return _content(real)
    folder = root / binding.check.dir
    asked = launch(
        [*binding.program, *tool.version],
        folder if folder.is_dir() else root,
        {**binding.variables, **{name: value for name, value in tool.env.items() if "{" not in value}},
        min(_VERSION_SECONDS, binding.check.timeout or timeout),
        cancellation,
    )
    return _content(real), asked.exit_code, asked.stdout.replace(os.fsencode(root), b"")


def _content(path: Path) -> str:
    def read() -> str:
        try:
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return ""

    real = path.resolve()
    found = stamp(real)
    if found is None or found[0] < 1 << 20:
        return read()
    return cache.remembered("memos", cache.digest("content", str(real), found), str, read)
