"""Narrower runs of vitest, jest and ESLint.

The test runners follow static imports themselves. What those miss is added here, or rules narrowing out.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from greengate.ecosystems.node.imports import importers
from greengate.globs import ancestors, is_under, join, named, parent, relative
from greengate.model import Finding
from greengate.text import decode
from greengate.tools import find
from greengate.tools.commandline import split, with_targets
from greengate.tools.selection import failing_files, only_code
from greengate.tools.tool import Argv, Scope, Tool

CODE = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
_DYNAMIC = (
    rb"child_process|worker_threads|execa|tinyexec|cross-spawn|createRequire|new Worker\(|readFile|readdir"
    rb"|\b(?:import|require)\(\s*+(?!['\"][^'\"\n]*+['\"]\s*+\))|importActual"
)
#: Settings that load code which no test imports.
_UNTRACED = r"setupFiles|globalSetup|snapshotSerializers|\bprojects\b|typecheck(?:\W+\{[^}]*|\.)\binclude\b"
_TYPE_TESTS = ("*.test-d.*", "*.spec-d.*")
_MEASURED = r"--(?:coverage|collectCoverage)\b|\b(?:enabled|collectCoverage)\b[\"']?\s*+:\s*+(?!false)"
_FLOOR = r"\bthresholds\b|coverageThreshold"
#: Rules that ask who imports a file, imports that no file shows, and an allowance for all files together.
_WHOLE_PROJECT = r"no-unused-modules|\bnuxt\b|auto-import|--max-warnings[ =][1-9]|--config\b|\s-c\s"
_MODULE = r"(?m)^\s*(?:import|export)\b|\bmodule\.exports\b|\brequire\("
_GLOBAL = r"(?m)^\s*declare\s+(?:global|module)\b"
_NO_COVERAGE = {"vitest": "--coverage.enabled=false", "jest": "--coverage=false"}


def vitest_related(scope: Scope) -> Argv | None:
    tool = find("vitest")
    # Its graph leaves out what `require` loads.
    sources = _sources(tool, scope, _DYNAMIC + rb"|\brequire\(")
    return ("vitest", "related", *_on(tool, scope.argv, sources)[1:]) if sources else None


def jest_related(scope: Scope) -> Argv | None:
    tool = find("jest")
    sources = _sources(tool, scope, _DYNAMIC)
    return _on(tool, scope.argv, sources, "--findRelatedTests") if sources else None


def eslint_affected(scope: Scope) -> tuple[str, ...] | None:
    """Rules that read types or imports look only at what a file imports, unless something is global."""
    tool, files = find("eslint"), scope.files
    settings = _all_settings(tool, scope) + decode(files.read(join(scope.dir, "package.json")) or b"")
    # Only a flat configuration leaves out the same files when they are named.
    is_flat = any(
        join(above, f"eslint.config{suffix}") in files.paths
        for above in ancestors(scope.dir)
        for suffix in CODE
    )
    if not (is_flat and scope.base and only_code(scope, *CODE)) or re.search(_WHOLE_PROJECT, settings):
        return None
    texts = {
        path: decode(files.read(path) or b"")
        for path in files.paths
        if path.endswith(CODE) and is_under(path, scope.dir)
    }
    before = [decode(old) for path in scope.changed if (old := scope.base.read(path))]
    affected = importers(scope.changed, texts, _installed_packages(scope))
    # What a file with no import or export declares is global too.
    scripts = (*scope.changed, *(path for path in affected if path.endswith(".d.ts")))
    is_a_script = any(not re.search(_MODULE, text) for text in (*before, *map(texts.__getitem__, scripts)))
    is_global = any(re.search(_GLOBAL, text) for text in (*before, *map(texts.__getitem__, affected)))
    is_read_by_rules = any(map(named(("*.config.*", ".*rc.*")), scope.changed))
    is_read_by_rules |= any(map(named(("eslint.config.*",)), affected))
    return None if is_a_script or is_global or is_read_by_rules else tuple(affected)


def _installed_packages(scope: Scope) -> set[str]:
    """Those that come from a registry, and so hold none of the project's code."""
    manifests = (
        decode(scope.files.read(join(above, "package.json")) or b"") for above in ancestors(scope.dir)
    )
    groups = (group for text in manifests for group in re.findall(r'ependencies"\s*:\s*\{([^}]*)', text))
    return {
        name
        for group in groups
        for name in re.findall(r'"([^"]+)"\s*:\s*"(?:[\d^~<>]|catalog:|npm:|latest)', group)
    }


def vitest_select(argv: Argv, folder: str, failures: Sequence[Finding]) -> Argv | None:
    files = failing_files(folder, failures)
    return _on(find("vitest"), argv, files) if files else None


def jest_select(argv: Argv, folder: str, failures: Sequence[Finding]) -> Argv | None:
    files = failing_files(folder, failures)
    return _on(find("jest"), argv, files, "--runTestsByPath") if files else None


def node_test_select(argv: Argv, folder: str, failures: Sequence[Finding]) -> Argv | None:
    files = failing_files(folder, failures)
    # It reads a name as a pattern, and a part of the tests would not reach a coverage floor.
    if not files or re.search(r"[*?[\]{}()]", "".join(files)) or any("coverage" in word for word in argv):
        return None
    return with_targets(find("node-test"), argv, files)


def _on(tool: Tool, argv: Argv, files: list[str], *extra: str) -> Argv:
    """The command on these files, without coverage: a part of the tests would not reach its floor."""
    switch = r"--(?:coverage(?:\.enabled)?|collectCoverage)(?:=.*)?"
    kept = [word for word in argv if not re.fullmatch(switch, word)]
    if tuple(kept[:2]) in tool.aliases:
        kept[1:2] = [] if "--run" in kept else ["--run"]
    return with_targets(tool, kept, files, (_NO_COVERAGE[tool.name], *extra))


def _sources(tool: Tool, scope: Scope, dynamic: bytes) -> list[str]:
    """The changed files, and those that may load one without a static import."""
    line = split(tool, scope.argv)
    elsewhere = {"-c", "--config", "-r", "--root", "--rootDir"} & {w.partition("=")[0] for w in line.options}
    if line.targets or line.tail or not line.certain or elsewhere or not only_code(scope, *CODE):
        return []
    if has_coverage_floor(tool, scope):
        return []
    is_config, settings = named(tool.configs), _all_settings(tool, scope)
    is_test = named(("*.test.*", "*.spec.*"))
    for path in scope.changed:
        stem = re.escape(path.rpartition("/")[2].partition(".")[0])
        if not is_test(path) and (re.search(rf"{_UNTRACED}|/{stem}\b", settings) or "__mocks__" in path):
            return []
    loaders = (
        path
        for path in scope.files.paths
        if path.endswith(CODE) and is_under(path, scope.dir) and not is_config(path)
        if re.search(dynamic, scope.files.read(path) or b"")
    )
    # A type test depends on imports of types, which the runner's graph leaves out.
    of_types = filter(named(_TYPE_TESTS), scope.files.paths if "typecheck" in settings else ())
    always = (*loaders, *(path for path in of_types if is_under(path, scope.dir)))
    return [relative(path, scope.dir) for path in dict.fromkeys((*scope.changed, *always))]


def measures_coverage(tool: Tool, scope: Scope) -> bool:
    return not any(word in _NO_COVERAGE.values() for word in scope.argv) and bool(
        re.search(_MEASURED, _all_settings(tool, scope))
    )


def has_coverage_floor(tool: Tool, scope: Scope) -> bool:
    """Only all the tests together can show that it is still met."""
    return measures_coverage(tool, scope) and bool(re.search(_FLOOR, _all_settings(tool, scope)))


def _all_settings(tool: Tool, scope: Scope) -> str:
    is_config, above = named(tool.configs), ancestors(scope.dir)
    configs = [path for path in scope.files.paths if is_config(path) and parent(path) in above]
    return " ".join([*scope.argv, *(_settings(scope, path) for path in configs)])


def _settings(scope: Scope, path: str) -> str:
    text = decode(scope.files.read(path) or b"")
    if not path.endswith(("package.json", "tsconfig.json")):
        return text
    return "".join(re.findall(r'(?s)"jest"\s*:\s*\{.*', text))
