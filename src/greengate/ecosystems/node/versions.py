"""The versions of the packages that a Node project asks for, and of those that it has."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from greengate import globs
from greengate.detect import disk
from greengate.detect.ecosystem import Workdir
from greengate.detect.manifest import Table
from greengate.detect.packages import Packages, Wanted, packages_of
from greengate.detect.survey import Survey
from greengate.ecosystems.node import environment, workspaces
from greengate.store import cache

_GROUPS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_NAME = r"(?:@[\w.-]++/)?[\w.-]++"
_VERSION = r"\d++\.\d++\.\d[\w.+-]*+"


def wanted(survey: Survey, dir: str) -> Wanted:
    root = workspaces.node_root(survey, dir)
    lockfile = workspaces.lockfile_of(survey, root)
    manifests = {
        each: survey.manifest(each, "package.json").lenient()
        for each in (root, *workspaces.node_members(survey, root))
    }
    own = {each.text("name") for each in manifests.values()}
    declared = (
        pair
        for each in manifests.values()
        for group in _GROUPS
        for pair in each.table(group).strings().items()
    )
    ours = [manifests[each] for each in {root, dir} if each in manifests]
    required = {name for each in ours for group in _GROUPS[:2] for name in each.table(group)}
    optional = {name for each in ours for name in each.table("optionalDependencies")}
    settings = survey.manifest(root, "pnpm-workspace.yaml").lenient()
    # The lockfile records what overrides and catalogues come to.
    unlocked = (
        []
        if lockfile
        else [
            each.get(key)
            for each in (manifests[root], settings)
            for key in ("overrides", "resolutions", "pnpm", "catalog", "catalogs")
        ]
    )
    opaque = [
        *workspaces.patches(survey, root),
        *([lockfile] if lockfile and lockfile.endswith(".lockb") else []),
    ]
    return Wanted(
        lockfile or globs.join(dir, "package.json"),
        locked=packages_of(pair for pair in _locked(survey, lockfile) if pair[0] not in own),
        declared=packages_of(pair for pair in declared if pair[0] not in own),
        required=frozenset(required - optional - own),
        other=([each for each in unlocked if each], [survey.text(path) for path in opaque]),
        schemas={path: cache.digest(survey.text(path)) for path in workspaces.schemas(survey, root)},
    )


def _locked(survey: Survey, lockfile: str | None) -> Iterator[tuple[str, str]]:
    name, text = (lockfile or "").rpartition("/")[2], survey.text(lockfile).replace("\r", "")
    if name.endswith(".json"):
        yield from _npm(survey.load(lockfile).lenient())
    elif name == "yarn.lock":
        for package, asked, version, rest in re.findall(
            rf'(?m)^"?({_NAME})@(.*):\n  version:? "?([^\s"]++)"?((?:\n  .*)*+)', text
        ):
            commit = re.search(r"(?:\.git#|#commit=|tar\.gz/)(\w++)", rest)
            if "workspace:" not in asked:
                is_exact = re.fullmatch(_VERSION, version) and "use.local" not in version
                yield package, f"{version if is_exact else ''} {commit[1] if commit else ''}"
    elif name == "pnpm-lock.yaml":
        listed = text.partition("\npackages:\n")[2].partition("\nsnapshots:\n")[0]
        for key, rest in re.findall(r"(?m)^  '?/?(\S.*?)'?:$((?:\n    .*)*+)", listed):
            told = dict(re.findall(r"(?m)^    (name|version): '?([^\s']++)", rest))
            plain = re.match(rf"({_NAME})[@/](\d++\.\d++\.\d[a-zA-Z\d.+-]*+)(?:$|[(_])", key)
            package = told.get("name") or (plain[1] if plain else key[0] + key[1:].partition("@")[0])
            yield (
                package,
                f"{plain[2]} "
                if plain
                else f"{told.get('version', '')} {key}{''.join(re.findall(r'integrity: [^,}]*', rest))}",
            )
    elif name == "bun.lock":
        for package, source in re.findall(rf'(?m)^    "[^"]++": \["({_NAME})@([^"]*+)"', text):
            if not source.startswith("workspace:"):
                yield package, f"{source} " if re.fullmatch(_VERSION, source) else f" {source}"


def _npm(lock: Table) -> Iterator[tuple[str, str]]:
    packages = lock.table("packages") or lock.table("dependencies")
    for path in packages:
        entry = packages.table(path)
        if "node_modules/" in path or "packages" not in lock:
            version, source = entry.text("version"), entry.text("resolved")
            # Which registry it came from makes no difference.
            source = "" if not source or "/-/" in source else source + entry.text("integrity")
            yield (
                path.rpartition("node_modules/")[2],
                f"{version if re.fullmatch(_VERSION, version) else ''} {source}",
            )
            yield from _npm(entry) if "packages" not in lock else ()


def present(workdir: Workdir, wanted: Wanted) -> Packages:
    folders = [workdir.root / folder for folder in globs.ancestors(workdir.dir)]
    pairs = [*_reachable([folder / "node_modules" for folder in folders])]
    for text in (
        disk.text_of(folder / name) for folder in folders for name in (".pnp.cjs", ".pnp.data.json")
    ):
        pairs += re.findall(rf'\["({_NAME})", "(?:virtual:\w++#)?npm:({_VERSION})"\]', text)
        # What comes from elsewhere has no version there.
        pairs += (
            (name, "") for name in re.findall(rf'\["({_NAME})", "(?!npm:|virtual:\w++#npm:)\w++:', text)
        )
    for path, content in wanted.schemas.items():
        clients = [
            file
            for folder in globs.ancestors(globs.parent(path))
            for file in environment.generated(workdir.root / folder / "node_modules")
        ]
        if clients:
            schema = workdir.root / path
            is_current = (
                schema.exists()
                and max(file.stat().st_mtime_ns for file in clients) >= schema.stat().st_mtime_ns
            )
            pairs.append((path, content if is_current else ""))
    return packages_of(pairs)


def _reachable(pending: list[Path]) -> Iterator[tuple[str, str]]:
    """The packages that an import can reach. pnpm and Bun keep old ones in their stores."""
    seen = set(pending)
    for install in pending:
        for entry in environment.packages_in(install):
            real = Path(os.path.realpath(entry.path)) if entry.is_symlink() else Path(entry.path)
            if real in seen:
                continue
            scope = Path(entry.path).parent.name
            name = f"{scope}/{entry.name}" if scope.startswith("@") else entry.name
            if manifest := disk.table_of(real / "package.json"):
                yield name, manifest.text("version").removeprefix("v")
            beside = next((each for each in real.parents if each.name == "node_modules"), install)
            pending += {real / "node_modules", beside} - seen
            seen |= {real, real / "node_modules", beside}


def allows(asked: str, version: str) -> bool:
    """True too for any range but the usual `1.2.3`, `^1.2.3` and `~1.2.3`."""
    wanted = re.fullmatch(r"([~^=]?)(\d++)\.(\d++)\.(\d++)", asked)
    found = re.fullmatch(r"(\d++)\.(\d++)\.(\d++)", version)
    if not (wanted and found):
        return True
    least, actual = [*map(int, wanted.groups()[1:])], [*map(int, found.groups())]
    first = next((at for at, number in enumerate(least) if number), 2)
    fixed = {"^": first + 1, "~": 2}.get(wanted[1], 3)
    return actual[:fixed] == least[:fixed] and actual >= least
