"""Deno. A workspace is checked once, from its root."""

from __future__ import annotations

from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Argv, Folder
from greengate.detect.manifest import Table, parse
from greengate.model import Check, Project

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

_MANIFESTS = ("deno.json", "deno.jsonc")
_TESTS = tuple(
    f"{stem}.{suffix}" for stem in ("test", "*_test", "*.test") for suffix in ("ts", "tsx", "js", "mjs")
)
_FRAMEWORKS = {"fresh": "Fresh", "@oak/oak": "Oak", "hono": "Hono", "preact": "Preact", "lume": "Lume"}


def detect(survey: Survey, dir: str) -> Found | None:
    folder = Folder(survey, dir)
    manifest = folder.first(*_MANIFESTS) or ""
    # Deno takes an empty file for an empty table.
    settings = survey.load(manifest if survey.text(manifest).strip() else None)
    if any(problem.path == manifest for problem in survey.problems):
        return None
    imports = " ".join(settings.table("imports").strings().values())
    project = Project(
        dir,
        "deno",
        "deno",
        settings.text("name") or None,
        commands={
            "install": "deno install",
            "lock": "deno install",
            "test one": "deno test <file> --filter '<name>'",
        },
        facts={"stack": ("Deno", *(label for key, label in _FRAMEWORKS.items() if key in imports))},
    )
    if _is_member(survey, dir):
        return Found(project)
    # Beside a package.json it may only publish that package to JSR.
    own = None if folder.first("package.json") and not folder.first("deno.lock") else manifest
    entries = _entries(folder, settings)
    checks = (
        *folder.checks("deno-check", own if entries else None, targets=entries or None),
        *folder.checks("deno-lint", manifest if "lint" in settings else own, per_file=True),
        *folder.checks("deno-fmt", manifest if "fmt" in settings else own, per_file=True),
        *_tests(folder, own),
        *folder.unread_scripts(globs.relative(manifest, dir)),
    )
    return Found(project, checks)


def _members(survey: Survey, dir: str) -> list[str]:
    from greengate.detect import workspaces

    settings = survey.load(survey.first(dir, *_MANIFESTS)).lenient()
    patterns = settings.texts("workspace") or settings.table("workspace").texts("members")
    return [each for name in _MANIFESTS for each in workspaces.members(survey, dir, name, patterns)]


def _is_member(survey: Survey, dir: str) -> bool:
    return any(dir in _members(survey, above) for above in globs.ancestors(dir)[1:])


def _entries(folder: Folder, settings: Table) -> list[str]:
    """The modules that it exports or starts from, and those of its workspace's members."""
    survey = folder.survey
    found = []
    for dir in (folder.dir, *(_members(survey, folder.dir) if "workspace" in settings else ())):
        own = survey.load(survey.first(dir, *_MANIFESTS)).lenient()
        names = [*own.texts("exports"), *own.table("exports").strings().values()]
        found += [globs.join(dir, name) for name in names or ("mod.ts", "main.ts", "main.tsx", "src/main.ts")]
    code = (path for path in found if survey.has(path) and not path.endswith(".json"))
    return sorted({globs.relative(path, folder.dir) for path in code})


def _tests(folder: Folder, evidence: str | None) -> list[Check]:
    def whole(argv: Argv) -> Argv | None:
        return None if any(word.startswith(("--filter", "--no-run")) for word in argv) else argv

    tested = evidence if folder.find(*_TESTS) else None
    # With no word from the project on its permissions, a test that lacked one would fail on both sides.
    return folder.checks("deno-test", tested, options=("--allow-all",), revise=whole)


def declared(path: str, text: str) -> object:
    imports = Table(parse(text, "json")).table("imports").strings()
    return sorted([source] for source in imports.values() if source.startswith(("jsr:", "npm:")))


ECOSYSTEM = Ecosystem(
    name="deno",
    manifests=_MANIFESTS,
    detect=detect,
    lockfiles=("deno.lock",),
    declared=declared,
    installed=("node_modules", "vendor"),
    caches=("coverage", "cov_profile"),
    audit=leaks.manifest_audit(*_MANIFESTS, "import_map.json", "deps.ts", "package.json"),
    resolves_per_tree=True,
)
