"""Dart and Flutter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import disk, leaks, versions
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Workdir
from greengate.detect.folder import Argv, Folder
from greengate.detect.manifest import Table, parse
from greengate.model import Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_GROUPS = ("dependencies", "dev_dependencies", "dependency_overrides")
_RESOLVED = ".dart_tool/package_config.json"
_FRAMEWORKS = {
    "flutter": "Flutter",
    "flutter_riverpod": "Riverpod",
    "flutter_bloc": "Bloc",
    "provider": "Provider",
    "shelf": "Shelf",
    "freezed": "Freezed",
    "build_runner": "build_runner",
}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest, table = folder.path("pubspec.yaml"), folder.load("pubspec.yaml").lenient()
    if not (name := table.text("name")):
        survey.complain(manifest, "it has no `name`")
        return None
    used = _dependencies(table)
    program = "flutter" if {"flutter", "flutter_test"} & used.keys() else "dart"
    local = [
        folder.path(str(each["path"])) for each in used.values() if isinstance(each, dict) and "path" in each
    ]
    if table.text("resolution") == "workspace":
        members = survey.find(".", "pubspec.yaml")
        local += (globs.parent(path) for path in members if survey.load(path).lenient().text("name") in used)
    version = table.table("environment").text("sdk")
    project = Project(
        dir,
        "dart",
        "pub",
        name,
        depends_on=tuple(filter(survey.is_folder, local)),
        commands={
            "install": f"{program} pub get",
            "lock": f"{program} pub get",
            "test one": f"{program} test <file> --plain-name '<name>'",
        },
        facts={"stack": ("Dart", *(label for key, label in _FRAMEWORKS.items() if key in used))},
        runtimes={"dart": version} if version else {},
    )
    if not folder.find("*.dart"):
        return Found(project)
    analyser = "dart" if folder.runs("dart-analyze") else program
    tested = survey.find(folder.path("test"), "*_test.dart")
    checks = (
        *folder.checks(f"{analyser}-analyze", manifest),
        *folder.checks_on_files("dart-format", manifest),
        *(folder.checks(f"{program}-test", manifest, revise=_on_the_vm)[:1] if tested else ()),
    )
    return Found(project, checks)


def _on_the_vm(argv: Argv) -> Argv | None:
    """None for a run of a few tests, or one that needs a browser or a device."""
    special = r"chrome|firefox|safari|edge|node|integration_test|^(?:-[nNtd]|--(?:plain-)?name|--tags)\b"
    return None if any(re.search(special, word) for word in argv) else argv


def _dependencies(manifest: Table) -> dict[str, object]:
    groups = (manifest.lenient().table(group) for group in _GROUPS)
    return {name: group.get(name) for group in groups for name in group}


def declared(_path: str, text: str) -> object:
    """A range with an upper bound names a version that is never locked, so only its lower one counts."""
    listed = _dependencies(Table(parse(text, "yaml")))
    return {
        name: each.partition("<")[0].strip() if isinstance(each, str) else "" for name, each in listed.items()
    }


def environment(root: Path, dir: str, _variables: Mapping[str, str]) -> Environment:
    """`dart test` runs `pub get` by itself unless what is installed meets the manifest."""
    manifest = disk.table_of(root / dir / "pubspec.yaml")
    in_workspace = manifest.get("resolution") == "workspace"
    home = next(
        (
            root / each
            for each in globs.ancestors(dir)
            if in_workspace and (root / each / _RESOLVED).is_file()
        ),
        root / dir,
    )
    locked = disk.table_of(home / "pubspec.lock", "yaml").table("packages")

    def is_unmet(name: str, asked: object) -> bool:
        if name not in locked:
            return not in_workspace
        return (
            isinstance(asked, str) and versions.satisfies(locked.table(name).text("version"), asked) is False
        )

    unmet = any(is_unmet(name, asked) for name, asked in _dependencies(manifest).items())
    return Environment(
        marker=leaks.content_marker(home / "pubspec.lock"),
        uninstalled=unmet or not (home / _RESOLVED).is_file(),
    )


def _compiled(workdir: Workdir) -> Iterator[Path]:
    return (workdir.root / workdir.dir / ".dart_tool" / name for name in ("test", "flutter_build"))


ECOSYSTEM = Ecosystem(
    name="dart",
    manifests=("pubspec.yaml",),
    detect=detect,
    replaces=lambda _survey, outer, inner: (
        inner.tool == "dart-format"
        and outer.argv == inner.argv
        and any(globs.is_under(inner.dir, place) for place in outer.covers)
    ),
    lockfiles=("pubspec.lock",),
    declared=declared,
    environment=environment,
    installed=(".dart_tool",),
    rebuilt=_compiled,
    caches=("build", "coverage", ".gradle", "Pods", "ephemeral", ".symlinks", ".flutter-plugins*"),
    stamps=("pubspec.lock", "pubspec_overrides.yaml"),
    audit=leaks.manifest_audit("pubspec.yaml", local=("pubspec_overrides.yaml", _RESOLVED)),
)
