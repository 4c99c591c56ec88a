"""Elixir. An umbrella is checked once, from its root."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import disk, leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Runtime, Workdir
from greengate.detect.folder import Argv, Folder
from greengate.model import Check, Grant, Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_DEPENDENCY = r'(?m)^[^#\n{]*+\{:(\w+),[ \t]*+("[^"\n]*+"|(?=\w+:))([^{}\n]*+)\}'
_FRAMEWORKS = {
    "phoenix": "Phoenix",
    "phoenix_live_view": "LiveView",
    "ecto": "Ecto",
    "ecto_sql": "Ecto",
    "oban": "Oban",
    "absinthe": "Absinthe",
    "ash": "Ash",
    "mox": "Mox",
}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest, text = folder.path("mix.exs"), folder.text("mix.exs")
    above = survey.nearest(globs.parent(dir), "mix.exs") if dir != "." else None
    if above and (
        "apps_path:" in survey.text(above)
        or globs.relative(dir, globs.parent(above)).startswith(("deps/", "priv/"))
    ):
        return None
    # An Erlang library has one only so that Mix can build it as a dependency.
    if folder.first("rebar.config") and not folder.find("*.ex", "*_test.exs"):
        return None
    if "Mix.Project" not in text:
        survey.complain(manifest, "it does not `use Mix.Project`")
        return None
    members = folder.find("mix.exs") if "apps_path:" in text else ["mix.exs"]
    used = {name: rest for each in members for name, _, rest in re.findall(_DEPENDENCY, folder.text(each))}
    local = (folder.path(path) for rest in used.values() for path in re.findall(r'path: *"([^"]+)"', rest))
    version = re.search(r'elixir: *"([^"]+)"', text)
    project = Project(
        dir,
        "elixir",
        "mix",
        depends_on=tuple(filter(survey.is_folder, local)),
        commands={"install": "mix deps.get", "lock": "mix deps.get", "test one": "mix test <file>:<line>"},
        facts={
            "stack": ("Elixir", *dict.fromkeys(_FRAMEWORKS[name] for name in used if name in _FRAMEWORKS))
        },
        runtimes={"elixir": version[1]} if version else {},
    )
    checks = [
        *folder.checks("mix-dialyzer", manifest if "dialyxir" in used else None),
        *folder.checks("mix-format", folder.first(".formatter.exs")),
        *folder.checks("credo", manifest if "credo" in used else None),
        *(folder.checks("mix-test", manifest, revise=_whole) if folder.find("*_test.exs") else ()),
        *folder.checks("mix-compile", manifest),
    ]
    return Found(project, tuple(_minding_aliases(check, text) for check in checks))


def _whole(argv: Argv) -> Argv | None:
    return None if any(word.startswith("--only") or word.endswith(".exs") for word in argv) else argv


def _minding_aliases(check: Check, manifest: str) -> Check:
    """An alias of a task's name runs in its place. Making the tests' database is part of testing."""
    task = check.argv[1]
    alias = re.search(
        rf'(?<![\w."]){task}: *+(\[\s*+["&][^\]]*+|"[^"]*+"|&\w+)', manifest.partition("aliases")[2]
    )
    if not alias:
        return check
    steps = re.findall(r'"([^" ]*+)[^"]*+"|&', alias[1])
    if all(step == task or (task == "test" and step.startswith(("ecto.", "ash."))) for step in steps):
        return check
    return replace(check, extra_grants=(Grant.COMMANDS,), writes=(".",))


def declared(_path: str, text: str) -> object:
    """Those that are fetched, and so locked."""
    return sorted(
        [name, *re.findall(r'"([^"]+)"', f"{version} {rest}")]
        for name, version, rest in re.findall(_DEPENDENCY, text)
        if (version[1:2] and version[1] in "~>=<0123456789") or re.search(r"\bgit(?:hub)?:", rest)
    )


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    text, fetched = disk.text_of(root / dir / "mix.exs"), root / dir / variables.get("MIX_DEPS_PATH", "deps")
    return Environment(
        uninstalled=bool(declared("mix.exs", text)) and "deps_path:" not in text and not fetched.is_dir(),
        marker=leaks.content_marker(*sorted((root / dir).glob("deps/*/.hex")))
        + leaks.variables_marker(variables, ("MIX_", "ERL_", "ELIXIR_"), root),
    )


def audit(workdir: Workdir, work_root: Path) -> str | None:
    shared = next((name for name in ("MIX_BUILD_PATH", "MIX_BUILD_ROOT") if _is_shared(workdir, name)), None)
    if shared:
        return f"{shared} gives it the same build folder as the work tree"
    return leaks.manifest_audit("mix.exs", "config.exs", "test.exs", "test_helper.exs")(workdir, work_root)


def _is_shared(workdir: Workdir, variable: str) -> bool:
    return not (workdir.root / workdir.variables.get(variable, ".")).is_relative_to(workdir.root)


ECOSYSTEM = Ecosystem(
    name="elixir",
    manifests=("mix.exs",),
    detect=detect,
    runtimes={"elixir": Runtime(label="Elixir ")},
    lockfiles=("mix.lock",),
    declared=declared,
    environment=environment,
    installed=("deps",),
    caches=("_build", "cover", ".elixir_ls", ".lexical", "doc", "erl_crash.dump", "*.plt", "*.plt.hash"),
    stamps=("mix.lock", "*.secret.exs"),
    audit=audit,
)
