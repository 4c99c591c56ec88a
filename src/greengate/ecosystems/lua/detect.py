"""Lua. Many programs embed a little of it, so a project needs a rockspec or a tool's settings."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Runtime
from greengate.detect.folder import Argv, Folder
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_SETTINGS = {
    "luacheck": (".luacheckrc",),
    "selene": ("selene.toml",),
    "stylua": ("stylua.toml", ".stylua.toml"),
}
_MANIFESTS = ("*.rockspec", ".busted", *(name for names in _SETTINGS.values() for name in names))
#: Where LuaRocks and its set-up actions install, which a tool that is given `.` would read too.
_TREES = ("lua_modules", ".luarocks", ".lua", ".rocks")


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    sources = folder.find("*.lua", "*.luau")
    if not sources:
        return None
    rockspec = folder.first("*.rockspec") or survey.first(folder.path("rockspecs"), "*.rockspec")
    targets = sorted({path.partition("/")[0] for path in sources if not path.startswith(".")})
    checks = [
        check
        for tool, names in _SETTINGS.items()
        for check in folder.checks(tool, folder.first(*names), targets=targets, per_file=tool != "selene")
    ]
    specs = survey.find(folder.path("spec"), "*_spec.lua")
    # A Neovim plugin's specs look the same, and run only inside the editor.
    is_neovim = survey.is_folder(folder.path("lua")) and bool(
        folder.find("minimal*.lua", "minimal*.vim") or survey.is_folder(folder.path("plugin"))
    )
    busted = folder.first(".busted") or (specs[0] if specs and not is_neovim else None)
    if busted or folder.find("*_spec.lua"):
        checks += (_on_the_sources(folder, check) for check in folder.checks("busted", busted, revise=_whole))
    if not checks and not rockspec:
        return None
    version = re.search(r"""["']lua *([<>=~][^"']+)""", survey.text(rockspec))
    install = {"install": f"luarocks install --only-deps {globs.relative(rockspec, dir)}"} if rockspec else {}
    project = Project(
        dir,
        "lua",
        "luarocks" if rockspec else None,
        commands={**install, **({"test one": "busted <file> --filter='<name>'"} if busted else {})},
        facts={"stack": ("Lua", *["Neovim"] * is_neovim, *["Busted"] * bool(busted))},
        runtimes={"lua": version[1].replace("~>", "")} if version else {},
    )
    return Found(project, tuple(checks))


def _on_the_sources(folder: Folder, check: Check) -> Check:
    """Busted knows `src/` and no other folder, so it would test an installed copy of the rock."""
    homes = [name for name in ("lua", "lib") if folder.survey.find(folder.path(name), "*.lua")]
    if not homes or "lpath" in folder.text(".busted") + check.command or "-m" in check.argv:
        return check
    path = ";".join(f"{home}/{name}" for home in (*homes, "src") for name in ("?.lua", "?/init.lua"))
    return replace(check, argv=(check.argv[0], f"--lpath={path}", *check.argv[1:]))


def _whole(argv: Argv) -> Argv | None:
    return None if any(re.match(r"-t$|--(?:tags|filter|name)(?:=|$)", word) for word in argv) else argv


def declared(_path: str, text: str) -> object:
    return sorted(each.split() for each in re.findall(r"dependencies\s*+=\s*+\{([^{}]*+)", text))


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    bins = (root / dir / tree / "bin" for tree in _TREES)
    return Environment(
        tuple(filter(Path.is_dir, bins)), marker=leaks.variables_marker(variables, ("LUA_",), root)
    )


ECOSYSTEM = Ecosystem(
    name="lua",
    manifests=_MANIFESTS,
    loose=("*.lua",),
    detect=detect,
    runtimes={"lua": Runtime(("-v",))},
    declared=declared,
    environment=environment,
    installed=_TREES,
    caches=(".luacheckcache", "luacov.*.out"),
    audit=leaks.manifest_audit(".busted", "*_spec.lua", "*helper*.lua"),
)
