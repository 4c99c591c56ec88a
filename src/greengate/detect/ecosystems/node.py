"""JavaScript and TypeScript, under npm, pnpm, yarn or bun. A package is checked in its own folder."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from greengate import globs
from greengate.detect import typescript, workspaces
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.environments import node as environment
from greengate.detect.folder import Folder, reaches
from greengate.detect.manifest import Table, parse
from greengate.detect.survey import Survey, remembered
from greengate.model import Check, Kind, Project

_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
#: Each tool's own files, and its key in package.json.
_SETTINGS = {
    "eslint": (("eslint.config.*", ".eslintrc", ".eslintrc.*"), "eslintConfig"),
    "biome": (("biome.json", "biome.jsonc"), ""),
    "oxlint": ((".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.*"), ""),
    "stylelint": ((".stylelintrc*", "stylelint.config.*"), "stylelint"),
    "prettier": ((".prettierrc*", "prettier.config.*"), "prettier"),
    "vitest": (("vitest.config.*", "vitest.workspace.*"), ""),
    "jest": (("jest.config.*",), "jest"),
    "mocha": ((".mocharc*",), "mocha"),
}
_BIOMES = ("biome", "biome-lint", "biome-format")
_TEST_ONE = {
    "vitest": 'vitest run <file> -t "<name>"',
    "jest": 'jest <file> -t "<name>"',
    "mocha": 'mocha <file> -g "<name>"',
    "node-test": 'node --test --test-name-pattern "<name>" <file>',
}
_FRAMEWORKS = {
    "typescript": "TypeScript", "next": "Next.js", "nuxt": "Nuxt", "@sveltejs/kit": "SvelteKit",
    "astro": "Astro", "react": "React", "vue": "Vue", "svelte": "Svelte", "@angular/core": "Angular",
    "@nestjs/core": "NestJS", "express": "Express", "fastify": "Fastify", "hono": "Hono", "vite": "Vite",
    "electron": "Electron", "react-native": "React Native", "tailwindcss": "Tailwind CSS",
    "prisma": "Prisma", "turbo": "Turborepo", "nx": "Nx",
}
#: All that an ESLint configuration may load and still judge each file alone.
_PLAIN_ESLINT = frozenset({"@eslint/js", "globals", "eslint/config", "eslint-config-prettier"})


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest = folder.load("package.json")
    # `{"type": "module"}` in a folder of a package only says how its files load.
    if dir != "." and not {"name", "scripts", "workspaces", *_GROUPS} & set(manifest):
        return None
    root, manager = workspaces.node_root(survey, dir), workspaces.node_manager(survey, dir)
    checks = tuple(_checks(folder, root))
    used = _required(manifest)
    members = len(workspaces.node_members(survey, dir))
    runner = {"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}[manager]
    one = next((_TEST_ONE[check.tool] for check in checks if check.tool in _TEST_ONE), "")
    version = manifest.lenient().table("engines").text("node")
    version = version or survey.text(folder.first(".nvmrc", ".node-version")).strip().partition("\n")[0]
    project = Project(
        dir,
        "node",
        manager,
        name=manifest.text("name") or None,
        depends_on=tuple(_siblings(folder, root, used)),
        outputs=tuple(sorted(set(_outputs(folder)))) if root != dir else (),
        commands={
            **dict.fromkeys(("install", "lock"), f"{manager} install"),
            **({"test one": one if one.startswith("node") else f"{runner} {one}"} if one else {}),
        },
        facts={
            "stack": (
                *([f"{manager} workspaces"] if members else []),
                *(label for name, label in _FRAMEWORKS.items() if name in used),
            ),
            "conventions": ("ESM",) if manifest.get("type") == "module" else (),
        },
        runtimes={"node": version} if version else {},
    )
    return Found(project, checks)


def _required(manifest: Table) -> dict[str, str]:
    return {name: str(table.get(name)) for table in map(manifest.table, _GROUPS) for name in table}


def _settings(folder: Folder, tool: str) -> str | None:
    files, key = _SETTINGS.get(tool.partition("-")[0], ((), ""))
    return folder.first(*files) or (
        folder.path("package.json") if key in folder.load("package.json") else None
    )


def _checks(folder: Folder, root: str) -> Iterator[Check]:
    survey, manifest = folder.survey, folder.path("package.json")
    own = _required(folder.load("package.json"))
    installed = {**_required(survey.manifest(root, "package.json")), **own}
    members = [
        Folder(survey, each)
        for each in workspaces.node_members(survey, folder.dir)
        if not survey.is_aside(each)
    ]

    def evidence(tool: str, package: str = "", *, enough: bool = False) -> str | None:
        """A tool's settings, if it is installed; or, where that is `enough`, being depended on."""
        # Settings at a workspace's root are there to be shared by the packages that run the tool.
        if tool != "prettier" and tool not in _BIOMES and any(member.runs(tool) for member in members):
            return None
        if (package or tool) not in installed and installed:
            return None
        return _settings(folder, tool) or (manifest if enough and (package or tool) in own else None)

    unread = folder.unread_scripts("package.json")
    if any(survey.is_folder(folder.path(name)) for name in ("dist", "build/dist")):
        # The build is tracked, so building would rewrite the user's files.
        unread = [check for check in unread if check.kind is not Kind.BUILD]
    yield from unread
    yield from _type_checkers(folder, root, installed, members)

    yield from folder.checks("eslint", evidence("eslint"), per_file=_judges_files_alone(folder))
    yield from folder.checks("oxlint", evidence("oxlint", enough=True))
    scripted = any(folder.runs(each) for each in _BIOMES)
    yield from folder.checks("biome", None if scripted else evidence("biome", "@biomejs/biome"))
    if not folder.runs("biome"):
        yield from (check for each in _BIOMES[1:] for check in folder.checks(each))
    styles = sorted({f"**/*.{path.rpartition('.')[2]}" for path in folder.find("*.css", "*.scss", "*.less")})
    yield from folder.checks("stylelint", evidence("stylelint") if styles else None, targets=styles or None)
    formatted = evidence("prettier") or (
        manifest if "prettier" in own and folder.first(".prettierignore") else None
    )
    yield from folder.checks("prettier", formatted, per_file=True)

    tests = [check for tool in _TEST_ONE for check in folder.checks(tool)]
    yield from tests
    if not tests and not any(check.kind is Kind.TEST for check in unread):
        named = folder.find("*.test.*", "*.spec.*") or survey.is_folder(folder.path("test"))
        named = named or any("__tests__/" in path for path in survey.under(folder.dir))
        found = ((tool, evidence(tool, enough=True)) for tool in ("vitest", "jest", "mocha") if named)
        tool, reason = next(((tool, reason) for tool, reason in found if reason), ("", None))
        yield from folder.checks(tool, reason) if reason else ()


def _type_checkers(
    folder: Folder, root: str, installed: Mapping[str, str], members: list[Folder]
) -> Iterator[Check]:
    config = folder.first("tsconfig.json")
    if installed and not {"typescript", "vue-tsc", "svelte-check"} & set(installed):
        config = None
    # Bare tsc cannot read the components that these frameworks' own checkers do.
    svelte = config if "svelte-check" in installed and folder.find("*.svelte") else None
    vue = config if "vue-tsc" in installed and folder.find("*.vue") else None
    scripted = any(folder.runs(tool) for tool in ("tsc", "vue-tsc", "svelte-check"))
    shared = any(member.first("tsconfig.json") for member in members)
    if scripted or shared or folder.find("*.astro"):
        config = svelte = vue = None
    yield from folder.checks("svelte-check", svelte)
    yield from typescript.checks(folder, "vue-tsc", vue)
    yield from typescript.checks(folder, "tsc", None if svelte or vue or folder.find("*.vue") else config)


def _judges_files_alone(folder: Folder) -> bool:
    """Whether ESLint's one configuration here plainly has no rule that reads types or other files."""
    configs = folder.find(*_SETTINGS["eslint"][0])
    if len(configs) != 1 or not configs[0].startswith("eslint.config."):
        return False
    text = folder.text(configs[0])
    loaded = re.findall(r"""(?:\bfrom|\brequire|\bimport)[ (]{0,3}["']([^"'\n]*+)""", text)
    return _PLAIN_ESLINT.issuperset(loaded) and not re.search(r"\bplugins\b|\bproject|\bprocessor\b", text)


@remembered
def _by_name(survey: Survey, root: str) -> Mapping[str, str]:
    return {
        survey.manifest(each, "package.json").text("name"): each
        for each in workspaces.node_members(survey, root)
    }


def _siblings(folder: Folder, root: str, required: Mapping[str, str]) -> Iterator[str]:
    survey = folder.survey
    for name, version in required.items():
        protocol, _, path = version.partition(":")
        if protocol in ("file", "link", "portal") and survey.is_folder(folder.path(path)):
            yield folder.path(path)
        elif name in _by_name(survey, root):
            yield _by_name(survey, root)[name]
        elif root != folder.dir and name == survey.manifest(root, "package.json").text("name"):
            yield root
    # A path alias reaches a sibling that the manifest does not name.
    if root != folder.dir:
        yield from typescript.aliased(survey, folder.dir, workspaces.node_members(survey, root))


def _outputs(folder: Folder) -> Iterator[str]:
    """The folders that its entry points lie in, and that hold no tracked file."""
    manifest = folder.load("package.json")
    pending = [manifest.get(key) for key in ("main", "module", "types", "typings", "exports")]
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
        elif isinstance(value, str) and "/" in (path := value.removeprefix("./")):
            top = path.partition("/")[0]
            if re.fullmatch(r"\.?\w[\w.-]*", top) and not folder.survey.exists(folder.path(top)):
                yield folder.path(top)


def declared(path: str, text: str) -> object:
    if path.endswith("pnpm-workspace.yaml"):
        settings = parse(text, "yaml")
        return {key: settings[key] for key in ("catalog", "catalogs", "overrides") if settings.get(key)}
    if not path.endswith("package.json"):
        return None
    manifest = Table(parse(text, "json"))
    tables = {key: manifest.table(key) for key in (*_GROUPS, "overrides", "resolutions")}
    tables["pnpm"] = manifest.table("pnpm", "overrides")
    return {key: dict(table.data) for key, table in tables.items() if table}


def _replaces(survey: Survey, outer: Check, inner: Check) -> bool:
    tool, above, below = inner.tool or "", Folder(survey, outer.dir), Folder(survey, inner.dir)
    if workspaces.node_root(survey, inner.dir) != outer.dir:
        return False
    if tool in ("tsc", "vue-tsc"):
        # A package's own script may run other settings; a bare tsconfig that the root's run takes in does not.
        config = typescript.config_of(survey, outer)
        same = config == typescript.config_of(survey, inner)
        return same or (not below.runs(tool) and typescript.includes(survey, config, inner.dir))
    if inner.kind is Kind.TEST:
        text = survey.text(_settings(above, tool))
        listed = re.findall(
            r"""["'](?:<rootDir>/|\./)?([\w*/.-]++)["']""", text.partition("projects")[2] or text
        )
        spans = "projects" in text or above.first("vitest.workspace.*")
        place = globs.relative(inner.dir, outer.dir).split("/")
        return (
            bool(spans)
            and reaches(survey, outer, inner)
            and any(workspaces.matches(place, each.split("/")[: len(place)]) for each in listed)
        )
    # Prettier and Biome find a package's settings by themselves; the others use those where they start.
    nests = tool == "prettier" or tool in _BIOMES
    return (nests or not _settings(below, tool)) and reaches(survey, outer, inner)


ECOSYSTEM = Ecosystem(
    name="node",
    manifests=("package.json",),
    detect=detect,
    replaces=_replaces,
    lockfiles=tuple(workspaces.NODE_LOCKFILES),
    declared=declared,
    declares=("pnpm-workspace.yaml",),
    environment=environment.environment,
    installed=environment.INSTALLED,
    caches=environment.CACHES,
    stamps=environment.STAMPS,
    mirror_env=environment.MIRROR_ENV,
    audit=environment.audit,
)
