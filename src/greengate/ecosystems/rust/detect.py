"""Cargo. A workspace is checked once, from its root; its members are projects without checks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import workspaces
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Argv, Folder
from greengate.detect.manifest import Table, parse
from greengate.detect.survey import Survey, remembered
from greengate.ecosystems.rust import environment
from greengate.model import Check, Project
from greengate.values import replace

if TYPE_CHECKING:
    from collections.abc import Collection

_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies")
_FRAMEWORKS = (
    "tokio",
    "axum",
    "actix-web",
    "rocket",
    "clap",
    "serde",
    "bevy",
    "tauri",
    "pyo3",
    "sqlx",
    "diesel",
)
#: With one of these, a command is about one part of the project, or about another machine.
_PARTIAL = (
    r"(-p|--package|--target|--manifest-path|--no-default-features|--doc|--test|--lib|--bins?|--examples?"
    r"|--bench(es)?|--release|--profile|--(include-)?ignored)(=.*)?|-Z.*"
)


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest = folder.load("Cargo.toml")
    if "package" not in manifest and "workspace" not in manifest:
        survey.complain(folder.path("Cargo.toml"), "it has neither `[package]` nor `[workspace]`")
        return None
    package = manifest.lenient().table("package")
    # cargo-fuzz's crate builds only with a nightly compiler's sanitizers.
    if "cargo-fuzz" in package.table("metadata"):
        return None
    root = next((above for above in globs.ancestors(dir)[1:] if dir in _members(survey, above)), dir)
    used = {name for table in _dependency_tables(manifest) for name in table}
    shared = manifest.lenient().table("workspace", "package")
    version = package.text("rust-version") or shared.text("rust-version")
    project = Project(
        dir,
        "rust",
        "cargo",
        name=package.text("name") or None,
        depends_on=tuple(_local_crates(survey, dir, root)),
        commands={
            "install": "cargo fetch",
            "lock": "cargo update --workspace",
            "test one": "cargo test <name>",
        },
        facts={"stack": ("Rust", *(name for name in _FRAMEWORKS if name in used))},
        runtimes={"rustc": f">={version}"} if version else {},
    )
    if root != dir:
        return Found(project)
    members = tuple(_members(survey, dir))
    return Found(replace(project, depends_on=(*project.depends_on, *members)), tuple(_checks(folder)))


def _checks(folder: Folder) -> Iterator[Check]:
    manifest = folder.path("Cargo.toml")
    lints = folder.load("Cargo.toml").lenient()
    configured = "clippy" in lints.table("lints") or "clippy" in lints.table("workspace", "lints")
    clippy = folder.first("clippy.toml", ".clippy.toml") or folder.runs_from_above("clippy")
    formatted = folder.survey.nearest(folder.dir, "rustfmt.toml", ".rustfmt.toml")
    # A project with CI or hooks of its own that leave a tool out does not use it.
    usual = None if folder.runs("cargo-test") else manifest
    for check in (
        *folder.checks("cargo-check", manifest, revise=lambda _: None),
        *folder.checks("clippy", clippy or (manifest if configured else usual), revise=_whole),
        *(folder.checks("cargo-test", manifest, revise=_whole) if _has_tests(folder) else ()),
    ):
        yield replace(
            check, env={key: value for key, value in check.env.items() if key != "RUSTUP_TOOLCHAIN"}
        )
    # Nightly's rustfmt has options that the stable one lacks, so a toolchain that is named stays.
    yield from folder.checks(
        "cargo-fmt", formatted or folder.runs_from_above("cargo-fmt") or usual, revise=_all
    )


def _has_tests(folder: Folder) -> bool:
    """A run of no tests is never a pass, so a crate without any gets no such check."""
    sources = folder.find("*.rs")
    if folder.runs("cargo-test") or any(re.search(r"(^|/)tests?[/.]", name) for name in sources):
        return True
    return any(re.search(r"test[\](]|//[/!] ```(rust)?\n", folder.text(name)) for name in sources)


def _whole(argv: Argv) -> Argv | None:
    """The project's own features and lint levels, on the whole workspace."""
    if any(re.fullmatch(_PARTIAL, word) for word in argv):
        return None
    options = argv[2 : argv.index("--")] if "--" in argv else argv[2:]
    if options and not options[0].startswith("-"):
        return None
    kept = tuple(word for word in argv if word not in ("--verbose", "-v", "--locked", "--frozen"))
    return kept if {"--workspace", "--all"} & set(argv) else (*kept[:2], "--workspace", *kept[2:])


def _all(argv: Argv) -> Argv | None:
    if any(re.fullmatch(_PARTIAL, word) for word in argv):
        return None
    passed = [word for word in argv[argv.index("--") + 1 :] if word != "--check"] if "--" in argv else []
    return ("cargo", "fmt", "--all", "--check", *(("--", *passed) if passed[:1] == ["--config"] else ()))


@remembered
def _members(survey: Survey, root: str) -> Collection[str]:
    """Those that are listed, and the crates inside the workspace that they depend on by path."""
    manifest = survey.manifest(root, "Cargo.toml")
    if "workspace" not in manifest:
        return ()
    workspace = manifest.table("workspace")
    excluded = [globs.join(root, each) for each in workspace.texts("exclude")]
    found = dict.fromkeys(workspaces.members(survey, root, "Cargo.toml", workspace.texts("members")))
    pending = [root, *found]
    while pending:
        for crate in _local_crates(survey, pending.pop(), root):
            if crate not in found and crate != root and globs.is_under(crate, root):
                found[crate] = None
                pending.append(crate)
    return {crate: None for crate in found if not any(globs.is_under(crate, each) for each in excluded)}


def _dependency_tables(manifest: Table) -> list[Table]:
    targets = manifest.table("target")
    holders = [manifest, *(targets.table(name) for name in targets)]
    return [holder.table(group) for holder in holders for group in _GROUPS]


def _local_crates(survey: Survey, dir: str, root: str) -> Iterator[str]:
    shared = survey.manifest(root, "Cargo.toml").lenient().table("workspace", "dependencies")
    for table in _dependency_tables(survey.manifest(dir, "Cargo.toml")):
        for name in table:
            own = table.lenient().table(name)
            base, path = (
                (root, shared.table(name).text("path")) if "workspace" in own else (dir, own.text("path"))
            )
            if path and survey.has(globs.join(base, f"{path}/Cargo.toml")):
                yield globs.join(base, path)


def declared(path: str, text: str) -> object:
    if not path.endswith("Cargo.toml"):
        return None
    manifest = Table(parse(text, "toml"))
    tables = [
        *_dependency_tables(manifest),
        manifest.table("workspace", "dependencies"),
        manifest.table("patch"),
    ]

    def meaning(value: object) -> object:
        given = {"version": value} if isinstance(value, str) else dict(Table(value).data)
        # A sibling's version moves with each release, and brings in nothing new.
        return {key: each for key, each in given.items() if key != "version" or "path" not in given}

    return [{name: meaning(table.get(name)) for name in table} for table in tables if table]


ECOSYSTEM = Ecosystem(
    name="rust",
    manifests=("Cargo.toml",),
    detect=detect,
    lockfiles=("Cargo.lock",),
    declared=declared,
    environment=environment.environment,
    installed=environment.INSTALLED,
    caches=environment.CACHES,
    stamps=environment.STAMPS,
    mirror_env=environment.MIRROR_ENV,
    audit=environment.audit,
    resolves_per_tree=True,
)
