"""Which folders belong to a workspace."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from greengate import globs
from greengate.detect.patterns import fits
from greengate.detect.survey import Survey, remembered

NODE_LOCKFILES = {
    "pnpm-lock.yaml": "pnpm",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}


def members(survey: Survey, root: str, manifest: str, patterns: Sequence[str]) -> list[str]:
    """The folders below `root` with such a manifest that the patterns select; `!` starts an exclusion."""
    wanted = [globs.join(root, pattern) for pattern in patterns if not pattern.startswith("!")]
    unwanted = [globs.join(root, pattern[1:]) for pattern in patterns if pattern.startswith("!")]

    def selected(folder: str, by: Iterable[str]) -> bool:
        return any(matches(folder.split("/"), pattern.split("/")) for pattern in by)

    folders = (globs.parent(path) for path in survey.find(root, manifest)) if wanted else ()
    return [
        each for each in folders if each != root and selected(each, wanted) and not selected(each, unwanted)
    ]


def matches(path: Sequence[str], pattern: Sequence[str]) -> bool:
    """Whether a path's parts fit a pattern's, in which `**` stands for any number of them."""
    reached = {0}
    for part in pattern:
        if part == "**":
            reached = set(range(min(reached, default=len(path) + 1), len(path) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(path) and fits(path[at], part)}
    return len(path) in reached


@remembered
def node_members(survey: Survey, root: str) -> Collection[str]:
    manifest = survey.manifest(root, "package.json")
    nested = isinstance(manifest.get("workspaces"), dict)
    patterns = [
        *(manifest.table("workspaces").texts("packages") if nested else manifest.texts("workspaces")),
        *survey.manifest(root, "pnpm-workspace.yaml").lenient().texts("packages"),
        *survey.manifest(root, "lerna.json").texts("packages"),
    ]
    # Nx's projects need no package.json of their own.
    nx = members(survey, root, "project.json", ["**"]) if survey.first(root, "nx.json") else []
    return dict.fromkeys([*members(survey, root, "package.json", patterns), *nx])


@remembered
def node_root(survey: Survey, folder: str) -> str:
    """The workspace that a folder is a package of; else the folder."""
    return next((above for above in globs.ancestors(folder) if folder in node_members(survey, above)), folder)


def node_manager(survey: Survey, folder: str) -> str:
    root = node_root(survey, folder)
    manifest = survey.manifest(root, "package.json")
    named = manifest.text("packageManager").partition("@")[0]
    named = named or manifest.lenient().table("devEngines", "packageManager").text("name")
    if named in NODE_LOCKFILES.values():
        return named
    marks = {**NODE_LOCKFILES, "pnpm-workspace.yaml": "pnpm", ".yarnrc.yml": "yarn", "bunfig.toml": "bun"}
    return marks.get((survey.first(root, *marks) or "").rpartition("/")[2], "npm")
