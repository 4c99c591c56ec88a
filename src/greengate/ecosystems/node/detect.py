"""JavaScript and TypeScript, under npm, pnpm, yarn or bun. A package is checked in its own folder."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from greengate import globs
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Folder, reaches
from greengate.detect.manifest import Table, parse
from greengate.detect.survey import Survey, remembered
from greengate.detect.workspaces import matches
from greengate.ecosystems.node import environment, typescript, workspaces
from greengate.model import Check, Kind, Project
from greengate.values import replace

_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
#: Each tool's own files, and its key in package.json.
_SETTINGS = {
    "eslint": (("eslint.config.*", ".eslintrc", ".eslintrc.*"), "eslintConfig"),
    "xo": (("xo.config.*", ".xo-config*"), "xo"),
    "biome": (("biome.json", "biome.jsonc"), ""),
    "oxlint": ((".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.*"), ""),
    "stylelint": ((".stylelintrc*", "stylelint.config.*"), "stylelint"),
    "prettier": ((".prettierrc*", "prettier.config.*"), "prettier"),
    "vitest": (("vitest.config.*", "vitest.workspace.*"), ""),
    "jest": (("jest.config.*",), "jest"),
    "mocha": ((".mocharc*",), "mocha"),
    "ava": (("ava.config.*",), "ava"),
}
_BIOMES = ("biome", "biome-lint", "biome-format")
_TEST_ONE = {
    "vitest": 'vitest run <file> -t "<name>"',
    "jest": 'jest <file> -t "<name>"',
    "mocha": 'mocha <file> -g "<name>"',
    "ava": 'ava <file> -m "<name>"',
    "node-test": 'node --test --test-name-pattern "<name>" <file>',
}
_FRAMEWORKS = {
    "typescript": "TypeScript",
    "next": "Next.js",
    "nuxt": "Nuxt",
    "@sveltejs/kit": "SvelteKit",
    "astro": "Astro",
    "react": "React",
    "vue": "Vue",
    "svelte": "Svelte",
    "@angular/core": "Angular",
    "@nestjs/core": "NestJS",
    "express": "Express",
    "fastify": "Fastify",
    "hono": "Hono",
    "vite": "Vite",
    "electron": "Electron",
    "react-native": "React Native",
    "tailwindcss": "Tailwind CSS",
    "prisma": "Prisma",
    "turbo": "Turborepo",
    "nx": "Nx",
}
#: For a script that runs as written: no implicit install, remote cache, daemon or telemetry.
_OFFLINE = {
    "pnpm_config_verify_deps_before_run": "false",
    # pnpm 11 would download the version that the project pins.
    "pnpm_config_pm_on_fail": "ignore",
    "COREPACK_ENABLE_NETWORK": "0",
    "TURBO_CACHE": "local:rw",
    "NX_NO_CLOUD": "true",
    "NX_DAEMON": "false",
    "NEXT_TELEMETRY_DISABLED": "1",
    "DO_NOT_TRACK": "1",
}
#: The same for pnpm 10. npm warns of a setting that it does not know, so this is set only where it is needed.
_OFFLINE_PINNED = {**_OFFLINE, "npm_config_manage_package_manager_versions": "false"}
#: All that an ESLint configuration may load and still check each file alone.
_PLAIN_ESLINT = frozenset({"@eslint/js", "globals", "eslint/config", "eslint-config-prettier"})


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest = folder.load("package.json")
    # `{"type": "module"}` in a folder of a package only says how its files load.
    marked = {"name", "scripts", "workspaces", *_GROUPS} & set(manifest) or (
        survey.has(folder.path("package.json")) and dir == "."
    )
    root, manager = workspaces.node_root(survey, dir), workspaces.node_manager(survey, dir)
    if not marked and root == dir:
        return None
    checks = tuple(_Tools(folder, root).checks())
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
        dependency_files=(*workspaces.patches(survey, root), *workspaces.schemas(survey, root)),
    )
    return Found(project, checks)


def _required(manifest: Table) -> dict[str, str]:
    return {name: str(table.get(name)) for table in map(manifest.table, _GROUPS) for name in table}


def _settings(folder: Folder, tool: str) -> str | None:
    files, key = _SETTINGS.get(tool.partition("-")[0], ((), ""))
    return folder.first(*files) or (
        folder.path("package.json") if key in folder.load("package.json") else None
    )


class _Tools:
    def __init__(self, folder: Folder, root: str):
        self.folder = folder
        self.survey = survey = folder.survey
        self.manifest = folder.path("package.json")
        self.own = _required(folder.load("package.json"))
        self.installed = {**_required(survey.manifest(root, "package.json")), **self.own}
        members = workspaces.node_members(survey, folder.dir)
        self.members = [Folder(survey, each) for each in members if not survey.is_example(each)]

    def checks(self) -> Iterator[Check]:
        unread = self.folder.unread_scripts("package.json")
        # Where the build is tracked, building would rewrite the user's files.
        tracked = self.survey.is_folder(self.folder.path("dist"))
        for check in (each for each in unread if each.kind is not Kind.BUILD or not tracked):
            offline = _OFFLINE_PINNED if _pins_pnpm(self.survey) else _OFFLINE
            yield replace(check, env={**offline, **check.env})
        yield from self.type_checkers()
        yield from self.linters()
        tests = [check for tool in _TEST_ONE for check in self.folder.checks(tool)]
        yield from (
            tests if tests or any(check.kind is Kind.TEST for check in unread) else self.unscripted_tests()
        )

    def evidence(self, tool: str, package: str = "", *, enough: bool = False) -> str | None:
        """A tool's settings, if it is installed; or, where that is `enough`, being depended on."""
        # Settings at a workspace's root are there to be shared by the packages that run the tool.
        running = sum(bool(member.runs(tool)) for member in self.members)
        configured = sum(bool(_settings(member, tool)) for member in self.members)
        formats = tool in ("prettier", "biome")
        if max(running, configured) > len(self.members) // 2 or (running and not formats):
            return None
        if self.installed and (package or tool) not in self.installed:
            return None
        return _settings(self.folder, tool) or (self.manifest if enough and tool in self.own else None)

    def type_checkers(self) -> Iterator[Check]:
        folder, installed = self.folder, self.installed
        config = folder.first("tsconfig.json")
        missing = installed and not {"typescript", "vue-tsc", "svelte-check"} & set(installed)
        scripted = any(folder.runs(tool) for tool in ("tsc", "vue-tsc", "svelte-check"))
        shared = any(member.first("tsconfig.json") for member in self.members)
        if missing or scripted or shared or folder.find("*.astro"):
            config = None
        # Bare tsc cannot read the components that these frameworks' own checkers do.
        svelte, vue = folder.find("*.svelte"), folder.find("*.vue")
        yield from folder.checks("svelte-check", config if svelte and "svelte-check" in installed else None)
        yield from typescript.checks(folder, "vue-tsc", config if vue and "vue-tsc" in installed else None)
        yield from typescript.checks(folder, "tsc", None if svelte or vue else config)

    def linters(self) -> Iterator[Check]:
        folder = self.folder
        for check in folder.checks("eslint", self.evidence("eslint"), per_file=_checks_files_alone(folder)):
            # An allowance of warnings is for all the files together.
            shared = re.search(r"--max-warnings[ =][1-9]", check.command)
            yield replace(check, per_file=False) if shared else check
        # With a configuration of ESLint's own, XO may be there only for its rules.
        yield from folder.checks("xo", self.evidence("xo", enough=not _settings(folder, "eslint")))
        yield from folder.checks("oxlint", self.evidence("oxlint", enough=True))
        parts = (
            [] if folder.runs("biome") else [check for each in _BIOMES[1:] for check in folder.checks(each)]
        )
        yield from parts or folder.checks("biome", self.evidence("biome", "@biomejs/biome"))
        styles = sorted(
            {f"**/*.{name.rpartition('.')[2]}" for name in folder.find("*.css", "*.scss", "*.less")}
        )
        yield from folder.checks(
            "stylelint", self.evidence("stylelint") if styles else None, targets=styles or None
        )
        formatted = self.evidence("prettier", enough=bool(folder.first(".prettierignore")))
        yield from folder.checks("prettier", formatted, per_file=True)

    def unscripted_tests(self) -> list[Check]:
        folder = self.folder
        named = folder.find("*.test.*", "*.spec.*")
        shelved = any(
            re.search(r"(^|/)(__tests__|test)/", name) for name in folder.find("*.[jt]s", "*.[jt]sx")
        )
        for tool in ("vitest", "jest", "mocha", "ava") if named or shelved else ():
            if evidence := self.evidence(tool, enough=True):
                return folder.checks(tool, evidence)
        scripted = "test" in folder.load("package.json").table("scripts")
        if (
            named
            and not scripted
            and not self.members
            and workspaces.node_manager(self.survey, folder.dir) == "bun"
        ):
            return [
                Check("bun-test", Kind.TEST, ("bun", "test"), folder.dir, self.manifest, understood=False)
            ]
        return []


def _checks_files_alone(folder: Folder) -> bool:
    """Whether ESLint's one configuration here plainly has no rule that reads types or other files."""
    configs = folder.find(*_SETTINGS["eslint"][0])
    if len(configs) != 1 or not configs[0].startswith("eslint.config."):
        return False
    text = folder.text(configs[0])
    loaded = re.findall(r"""(?:\bfrom|\brequire|\bimport)[ (]{0,3}["']([^"'\n]*+)""", text)
    return _PLAIN_ESLINT.issuperset(loaded) and not re.search(r"\bplugins\b|\bproject|\bprocessor\b", text)


@remembered
def _pins_pnpm(survey: Survey) -> bool:
    """In any package, since a script may go into another."""
    manifests = map(survey.text, survey.under(".", "package.json"))
    return any(re.search(r'"packageManager"\s*+:\s*+"pnpm@', text) for text in manifests)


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
        # A package's own script is another check; a bare tsconfig that the root's run takes in is not.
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
            and any(matches(place, each.split("/")[: len(place)]) for each in listed)
        )
    # Prettier and Biome find a package's settings by themselves; the others use those where they start.
    nests = tool == "prettier" or tool in _BIOMES
    return (nests or not _settings(below, tool)) and reaches(survey, outer, inner)


ECOSYSTEM = Ecosystem(
    name="node",
    manifests=("package.json", "project.json"),
    detect=detect,
    replaces=_replaces,
    lockfiles=tuple(workspaces.NODE_LOCKFILES),
    declared=declared,
    declares=("pnpm-workspace.yaml",),
    environment=environment.environment,
    identify=environment.identify,
    installed=environment.INSTALLED,
    installed_caches=(".cache", ".vite*", ".tmp", ".tmp-*", "*.tsbuildinfo", "install-state.gz"),
    caches=environment.CACHES,
    stamps=environment.STAMPS,
    relocate=environment.relocate,
    audit=environment.audit,
    missing_package=environment.missing_package,
)
