"""A Node project's `node_modules`, or Yarn's Plug'n'Play."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from greengate import globs, system
from greengate.detect import disk, leaks
from greengate.detect.ecosystem import Environment, Workdir

INSTALLED = ("node_modules", ".yarn")
CACHES = (
    ".turbo",
    ".nx",
    ".eslintcache",
    ".stylelintcache",
    "*.tsbuildinfo",
    "coverage",
    ".nyc_output",
    ".parcel-cache",
)
STAMPS = (".pnp.cjs", ".pnp.loader.mjs", ".pnp.data.json", "next-env.d.ts", "package-lock.json")
#: How tsc, Node, jest, Vite and ESLint say that an import leads nowhere, with the package's name.
_NO_MODULE = (
    r"""(?:find (?:module|package)|resolve (?:import|path to module)) ['"]((?:@[\w.-]+/)?\w[\w.-]*)"""
)
#: A package with peers has a virtual path, which holds the number of steps up from `.yarn`.
_PACKAGE_LOCATION = (
    r'"packageLocation": "(?:(?P<virtual>\./\.yarn/__virtual__/[^/"]++/)(?P<depth>\d{1,3})/)?'
    r'(?P<path>[^"]*+)"'
)
#: What npm, pnpm, Yarn 1 and later Yarns write about an install.
RECEIPTS = (".package-lock.json", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml")


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    folders = [root / folder for folder in globs.ancestors(dir)]
    installs = [folder / "node_modules" for folder in folders if (folder / "node_modules").is_dir()]
    plugs = [folder / ".pnp.cjs" for folder in folders if (folder / ".pnp.cjs").is_file()]
    packages = {install: list(packages_in(install)) for install in installs}
    node = system.which("node", variables.get("PATH", ""))
    marker = hashlib.sha256(f"{node and node.stat().st_size}".encode())
    marker.update(
        os.fsencode(leaks.variables_marker(variables, ("NODE_OPTIONS", "NODE_PATH", "NODE_ENV"), root))
    )
    receipts = [install / name for install in installs for name in RECEIPTS if (install / name).is_file()]
    manifests = [Path(entry.path, "package.json") for entries in packages.values() for entry in entries]
    for path in [*plugs, *receipts] or manifests:
        with suppress(OSError):
            marker.update(path.read_bytes())
    clients = (file for install in installs for file in generated(install))
    marker.update(leaks.content_marker(*clients).encode())
    marker.update(os.fsencode(" ".join(manifest.parent.name for manifest in manifests)))
    linked = (entry for entries in packages.values() for entry in entries if system.is_link(entry))
    return Environment(
        bins=tuple(install / ".bin" for install in installs),
        marker=marker.hexdigest(),
        uninstalled=not (manifests or plugs) and any(map(_dependencies, folders)),
        volatile=any(_is_foreign(Path(entry.path).resolve(), root) for entry in linked),
        runner=("yarn", "exec") if plugs else (),
    )


def generated(install: Path) -> list[Path]:
    """The types of the clients that were generated among the packages. No receipt covers them."""
    stores = [install, *install.glob(".pnpm/@prisma+client*/node_modules")]
    folders = (store / name for store in stores for name in (".prisma", ".zenstack"))
    return sorted(file for folder in folders if folder.is_dir() for file in folder.rglob("*.d.ts"))


def identify(program: Path, root: Path) -> object:
    """The marker of the installed packages covers a program among them."""
    is_own = program.is_relative_to(root) and "node_modules" in program.parts
    return program.relative_to(root).as_posix() if is_own else None


def missing_package(workdir: Workdir, message: str) -> str | None:
    named = re.search(_NO_MODULE, message)
    folders = [workdir.root / folder for folder in globs.ancestors(workdir.dir)]
    if not named or any(os.path.lexists(folder / "node_modules" / named[1]) for folder in folders):
        return None
    return named[1] if any(named[1] in _dependencies(folder) for folder in folders) else None


def relocate(workdir: Workdir, work_root: Path) -> Iterator[tuple[Path, bytes]]:
    """Plug'n'Play finds Yarn's shared cache by paths that are relative to the project."""
    for folder in globs.ancestors(workdir.dir):
        for path in (globs.join(folder, name) for name in (".pnp.cjs", ".pnp.data.json")):
            original, copy = work_root / path, workdir.root / path
            if path in workdir.files.paths or copy.is_symlink() or not copy.is_file():
                continue
            text = _seen_from(copy.parent, os.fsdecode(original.read_bytes()), original.parent, work_root)
            if copy.read_bytes() != os.fsencode(text):  # Another check may be reading it.
                yield copy, os.fsencode(text)


def _seen_from(folder: Path, text: str, home: Path, work_root: Path) -> str:
    def moved(match: re.Match[str]) -> str:
        virtual, depth = match["virtual"], match["depth"]
        start = ".yarn" if virtual else "."
        place = Path(os.path.normpath(home / start / ("../" * int(depth or 0)) / match["path"]))
        if place.is_relative_to(work_root):
            return match[0]
        parts = Path(os.path.relpath(place, folder / start)).parts
        ups = parts.count("..")
        way = "/".join((f"{virtual}{ups}", *parts[ups:]) if virtual else parts)
        return f'"packageLocation": "{way}/"'

    return re.sub(_PACKAGE_LOCATION, moved, text)


def audit(workdir: Workdir, work_root: Path) -> str | None:
    """Node looks in every `node_modules` above a file, and follows links out of them."""
    start = workdir.root / workdir.dir
    for folder in (start, *start.parents):
        for entry in packages_in(folder / "node_modules"):
            if leaks.leads_into(Path(entry.path), work_root, workdir.root):
                return f"the package {entry.name} is linked to the work tree"
    return None


def packages_in(install: Path) -> Iterator[os.DirEntry[str]]:
    try:
        entries = sorted(os.scandir(install), key=lambda entry: entry.name)
    except OSError:
        return
    for entry in entries:
        if entry.name.startswith("@"):
            yield from packages_in(Path(entry.path))
        elif not entry.name.startswith("."):
            yield entry


def _is_foreign(target: Path, root: Path) -> bool:
    """A checkout that `npm link` brought in; a store's copy lies in a `node_modules` of its own."""
    return not target.is_relative_to(root) and "node_modules" not in target.parts


def _dependencies(folder: Path) -> list[str]:
    manifest = disk.table_of(folder / "package.json")
    return [*manifest.table("dependencies"), *manifest.table("devDependencies")]
