"""Gleam. No option keeps it from downloading, so it runs only where it would find nothing to fetch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greengate.detect import disk, leaks
from greengate.detect.ecosystem import Ecosystem, Environment, Found, Workdir
from greengate.detect.folder import Folder, reaches
from greengate.detect.manifest import Table, parse
from greengate.model import Project
from greengate.values import replace

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_GROUPS = ("dependencies", "dev-dependencies", "dev_dependencies")
_FRAMEWORKS = {"lustre": "Lustre", "wisp": "Wisp", "mist": "Mist", "gleeunit": "gleeunit"}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest, table = folder.path("gleam.toml"), folder.load("gleam.toml")
    if not (name := table.text("name")):
        survey.complain(manifest, "it has no `name`")
        return None
    used = _dependencies(table)
    local = [folder.path(str(each["path"])) for each in used.values() if "path" in each]
    project = Project(
        dir,
        "gleam",
        "gleam",
        name,
        depends_on=tuple(filter(survey.is_folder, local)),
        commands={"install": "gleam deps download", "lock": "gleam deps download"},
        facts={"stack": ("Gleam", *(label for key, label in _FRAMEWORKS.items() if key in used))},
        runtimes={"gleam": table.text("gleam")} if table.text("gleam") else {},
    )
    targets = folder.cover(folder.find("*.gleam"), "*.gleam")
    checks = (
        *folder.checks("gleam-check", manifest),
        *folder.checks("gleam-format", manifest, targets=targets, per_file=True),
        *(folder.checks("gleam-test", manifest) if folder.first(f"test/{name}_test.gleam") else ()),
    )
    # An edit to a local package can outdate manifest.toml, which the compiler then rewrites.
    # One outside the repository cannot be reached from a copy.
    writes = (".",) if local and all(map(survey.is_folder, local)) else ()
    careful = (check if check.per_file else replace(check, writes=writes) for check in checks)
    return Found(project, tuple(careful) if targets else ())


def _dependencies(manifest: Table) -> dict[str, dict[str, Any]]:
    groups = (manifest.table(group) for group in _GROUPS)
    listed = {name: group.get(name) for group in groups for name in group}
    return {name: each if isinstance(each, dict) else {"version": each} for name, each in listed.items()}


def declared(_path: str, text: str) -> object:
    return _dependencies(Table(parse(text, "toml")))


def environment(root: Path, dir: str, _variables: Mapping[str, str]) -> Environment:
    home = root / dir
    asked, lock = _dependencies(disk.table_of(home / "gleam.toml")), disk.table_of(home / "manifest.toml")
    present = disk.table_of(home / "build/packages/packages.toml").table("packages").strings()
    locked = lock.table("requirements")
    # With a manifest that is out of date, it would resolve again and rewrite it.
    outdated = set(asked) != set(locked) or any(
        any(each.get(key) != locked.table(name).get(key) for key in ("version", "git", "ref"))
        for name, each in asked.items()
    )
    fetched = (each for each in lock.tables("packages") if each.text("source") != "local")
    absent = any(present.get(each.text("name")) != each.text("version") for each in fetched)
    return Environment(marker=str(sorted(present.items())), uninstalled=outdated or absent)


def _compiled(workdir: Workdir) -> Iterator[Path]:
    """Gleam takes a module for up to date if its source is the older."""
    return (workdir.root / workdir.dir / "build" / mode for mode in ("dev", "prod", "lsp"))


ECOSYSTEM = Ecosystem(
    name="gleam",
    manifests=("gleam.toml",),
    detect=detect,
    replaces=lambda survey, outer, inner: inner.tool == "gleam-format" and reaches(survey, outer, inner),
    lockfiles=("manifest.toml",),
    declared=declared,
    environment=environment,
    installed=("build",),
    rebuilt=_compiled,
    caches=("erl_crash.dump",),
    stamps=("manifest.toml",),
    audit=leaks.manifest_audit("gleam.toml", "manifest.toml", local=("manifest.toml",)),
)
