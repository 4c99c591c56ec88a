"""Bazel. Each tree has its own output base, and they share the cache of downloads."""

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

_MANIFESTS = ("MODULE.bazel", "WORKSPACE.bazel", "WORKSPACE")
#: Where one of these builds the project too, the Bazel files are mostly there for its users.
_OTHER_BUILDS = ("CMakeLists.txt", "meson.build", "pom.xml", "Cargo.toml", "go.mod", "Package.swift")


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    if dir != "." and survey.nearest(globs.parent(dir), *_MANIFESTS):
        return None
    manifest = folder.first(*_MANIFESTS) or ""
    version = folder.text(".bazelversion").strip().partition("\n")[0]
    rules = re.findall(r"bazel_dep\(\s*name\s*=\s*\"(rules_\w+)", survey.text(manifest))
    project = Project(
        dir,
        "bazel",
        commands={
            "install": "bazel fetch //...",
            "lock": "bazel mod deps",
            "test one": "bazel test //<package>:<target> --test_filter='<name>'",
        },
        facts={"stack": ("Bazel", *rules[:5])},
        runtimes={"bazel": version} if version else {},
    )
    packages = folder.find("BUILD", "BUILD.bazel")
    formatted = folder.first(".buildifier.json") or folder.mentions("buildifier")
    formatted = formatted or (manifest if "buildifier" in survey.text(manifest) else None)
    checks = folder.checks_on_files("buildifier", formatted)
    chosen = (
        not folder.first(*_OTHER_BUILDS)
        or folder.first(".bazelrc", ".bazelversion")
        or folder.mentions("^bazel")
    )
    if packages and chosen:
        checks.append(folder.fixed_check("bazel-build", manifest, "bazel", "build", "//..."))
        if any(re.search(r"_test(?:_suite)?\(", folder.text(name)) for name in packages):
            checks.append(folder.fixed_check("bazel-test", manifest, "bazel", "test", "//..."))
    return Found(project, tuple(checks))


def declared(path: str, text: str) -> object:
    calls = re.findall(r"(?m)^bazel_dep\(([^()]*+)\)", text)
    return sorted(re.findall(r"\b(?:name|version)\s*=\s*\"([^\"]*)", call) for call in calls)


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    """The Bazel that Bazelisk has already downloaded: the pinned one, or else the last."""
    version = disk.text_of(root / dir / ".bazelversion").strip().partition("\n")[0]
    homes = (
        variables.get("BAZELISK_HOME"),
        *(Path.home() / each / "bazelisk" for each in (".cache", "Library/Caches")),
    )
    wanted = f"bazel-{version}-*" if re.fullmatch(r"[\d.]+(?:rc\d+)?", version) else "bazel-*"
    for downloads in (Path(home, "downloads") for home in homes if home):
        if records := sorted(downloads.glob(f"metadata/*/{wanted}"), key=lambda each: each.stat().st_mtime):
            return Environment(bins=(downloads / "sha256" / disk.text_of(records[-1]).strip() / "bin",))
    return Environment()


ECOSYSTEM = Ecosystem(
    name="bazel",
    manifests=_MANIFESTS,
    detect=detect,
    runtimes={"bazel": Runtime(None)},
    lockfiles=("MODULE.bazel.lock",),
    declared=declared,
    environment=environment,
    caches=("bazel-*",),
    stamps=("*.bazelrc", "MODULE.bazel.lock"),
    audit=leaks.manifest_audit(*_MANIFESTS, "*.bzl", "*.bazelrc", local=("*.bazelrc",)),
    resolves_per_tree=True,
)
