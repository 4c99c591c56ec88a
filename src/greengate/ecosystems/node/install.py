"""Installing a tree's dependencies with npm, pnpm, Yarn or Bun."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from greengate import globs
from greengate.detect.packages import Installation, Machine
from greengate.detect.survey import Survey
from greengate.ecosystems.node import workspaces
from greengate.model import Project

#: Each manager's command with a lockfile, and without one.
_COMMANDS = {
    "npm": ("npm ci --no-audit --no-fund --include=dev", "npm install --no-audit --no-fund --include=dev"),
    "pnpm": ("pnpm install --frozen-lockfile", "pnpm install --no-frozen-lockfile"),
    "yarn": ("yarn install --frozen-lockfile --non-interactive", "yarn install --non-interactive"),
    "berry": ("yarn install --immutable", "yarn install --no-immutable"),
    "bun": ("bun install --frozen-lockfile", "bun install"),
}
_SETTINGS = (".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml")
_INPUTS = (*_SETTINGS, "pnpm-workspace.yaml", ".pnpmfile.cjs", ".nvmrc", ".node-version")
#: The keys of a package.json that an install reads, beside those that end in `ependencies`.
_KEYS = (
    "name",
    "bin",
    "workspaces",
    "overrides",
    "resolutions",
    "pnpm",
    "packageManager",
    "dependenciesMeta",
)
_SCRIPTS = ("preinstall", "install", "postinstall", "preprepare", "prepare", "postprepare", "prepublish")
_VARIABLES = {
    # These install git hooks, which a checkout that only lends its packages has no use for.
    "HUSKY": "0",
    "HUSKY_SKIP_INSTALL": "1",
    "SKIP_INSTALL_SIMPLE_GIT_HOOKS": "1",
    "CI": "true",
    "COREPACK_ENABLE_DOWNLOAD_PROMPT": "0",
    "COREPACK_ENABLE_AUTO_PIN": "0",
    "npm_config_update_notifier": "false",
    # These leave out the tools, or lead to another project. `npm run` sets the last for its scripts.
    **dict.fromkeys(
        ("NODE_ENV", "NODE_PATH", "npm_config_production", "npm_config_global", "npm_config_local_prefix")
    ),
}


def installation(survey: Survey, project: Project, _machine: Machine) -> Installation | None:
    root = workspaces.node_root(survey, project.dir)
    manager, lockfile = workspaces.node_manager(survey, root), workspaces.lockfile_of(survey, root)
    folders = [root, *workspaces.node_members(survey, root)]
    manifests = [survey.manifest(folder, "package.json").lenient() for folder in folders]
    declared = [
        {key: each.get(key) for key in each if key.endswith("ependencies") or key in _KEYS}
        for each in manifests
    ]
    if not (
        lockfile or any(each.table(key) for each in manifests for key in ("dependencies", "devDependencies"))
    ):
        return None
    is_berry = "\n__metadata:" in survey.text(lockfile) or (
        not lockfile and survey.first(root, ".yarnrc.yml")
    )
    commands = [_COMMANDS["berry" if manager == "yarn" and is_berry else manager][not lockfile].split()]
    schemas = workspaces.schemas(survey, root)
    if schemas and any("prisma" in manifests[0].table(key) for key in ("dependencies", "devDependencies")):
        commands.append(
            [
                *{"npm": ["npx", "--no"], "bun": ["bun", "run"]}.get(manager, [manager, "exec"]),
                "prisma",
                "generate",
            ]
        )
    scripts = [[each.table("scripts").text(name) for name in _SCRIPTS] for each in manifests]
    return Installation(
        root,
        (manager, "install"),
        tuple(map(tuple, commands)),
        inputs=(
            *filter(None, [lockfile]),
            *survey.within(root, *_INPUTS),
            *workspaces.patches(survey, root),
            *schemas,
            *(
                path
                for each in zip(folders, declared, scripts, strict=True)
                for path in _named(survey, *each)
            ),
        ),
        members=tuple(folders),
        identity=(folders, declared, scripts),
        settings=_SETTINGS,
        install_variables=_VARIABLES,
    )


def _named(survey: Survey, folder: str, declared: object, scripts: Sequence[str]) -> Iterator[str]:
    """The archives and folders that are installed as copies, and the files that an install's scripts run."""
    names = [
        *re.findall(r"'(?:file:|(?=\.\.?/))([^']++)'", str(declared)),
        *re.findall(r"[\w./-]+\.\w+", " ".join(scripts)),
    ]
    yield from (
        path
        for name in names
        if (path := globs.join(folder, name)) != folder
        and survey.exists(path)
        and f"'bin': '{name}'" not in str(declared)
    )
