"""Zig. `zig build` fetches what it lacks, so it runs only where the dependencies are already there."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import disk, leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Runtime
from greengate.detect.folder import Folder
from greengate.model import Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest, text, packages = (
        folder.path("build.zig"),
        folder.text("build.zig"),
        folder.text("build.zig.zon"),
    )
    formats = folder.checks_on_files("zig-fmt", manifest)
    if not re.search(r"\bfn build\b|\bconst build\b", text):
        survey.complain(manifest, "it has no `build` function")
        return Found(Project(dir, "zig"), tuple(formats))
    least = re.search(r'\.minimum_zig_version\s*+=\s*+"(\d[\d.]*)', packages)
    local = map(folder.path, re.findall(r'\.path\s*+=\s*+"([^"]+)"', packages))
    project = Project(
        dir,
        "zig",
        depends_on=tuple(filter(survey.is_folder, local)),
        commands={"install": "zig build --fetch", "test one": "zig test <file> --test-filter '<name>'"},
        facts={"stack": ("Zig",)},
        runtimes={"zig": f">={least[1]}"} if least else {},
    )
    tools = ("zig-test", "zig-build") if re.search(r'\.step\(\s*"test"', text) else ("zig-build",)
    writes = (".",) if "UpdateSourceFiles" in text else ()
    return Found(project, (*formats, *(folder.fixed_check(tool, manifest, writes=writes) for tool in tools)))


def declared(_path: str, text: str) -> object:
    return sorted(re.findall(r'(?m)^[^/\n]*?\.hash\s*+=\s*+"([^"]+)"', text))


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    text = disk.text_of(root / dir / "build.zig.zon")
    entries = re.findall(r"\{([^{}]*+)\}", re.sub(r"(?m)^[ \t]*+//.*", "", text))
    eager = (re.search(r'\.hash\s*+=\s*+"([^"]+)"', each) for each in entries if ".lazy = true" not in each)
    caches = variables.get("XDG_CACHE_HOME") or variables.get("LOCALAPPDATA") or Path.home() / ".cache"
    stores = (Path(variables.get("ZIG_GLOBAL_CACHE_DIR") or Path(caches, "zig"), "p"), root / dir / "zig-pkg")
    present = {entry.name.removesuffix(".tar.gz") for store in stores for entry in store.glob("*")}
    return Environment(uninstalled=any(found and found[1] not in present for found in eager))


ECOSYSTEM = Ecosystem(
    name="zig",
    manifests=("build.zig",),
    detect=detect,
    runtimes={"zig": Runtime(("version",))},
    replaces=lambda _survey, outer, inner: (
        inner.tool == "zig-fmt" and any(globs.is_under(inner.dir, place) for place in outer.covers)
    ),
    declared=declared,
    declares=("build.zig.zon",),
    environment=environment,
    installed=("zig-pkg",),
    caches=(".zig-cache", "zig-cache", "zig-out"),
    audit=leaks.manifest_audit("build.zig", "build.zig.zon"),
    resolves_per_tree=True,
)
