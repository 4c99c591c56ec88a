"""Which workspace a package is in, and which package manager it uses."""

from collections.abc import Collection

from greengate import globs
from greengate.detect.survey import Survey, remembered
from greengate.detect.workspaces import members

NODE_LOCKFILES = {
    "pnpm-lock.yaml": "pnpm",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}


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


def lockfile_of(survey: Survey, root: str) -> str | None:
    manager = node_manager(survey, root)
    return survey.first(root, *(name for name, owner in NODE_LOCKFILES.items() if owner == manager))


def patches(survey: Survey, root: str) -> list[str]:
    """Those that patch-package, pnpm, Yarn and Bun apply to the installed packages."""
    return [
        path
        for name in ("patches", ".yarn/patches")
        for path in survey.under(globs.join(root, name), "*.patch")
    ]


def schemas(survey: Survey, root: str) -> list[str]:
    """Those from which Prisma and ZenStack generate a client among the installed packages."""
    return survey.find(root, "*.prisma", "*.zmodel")
