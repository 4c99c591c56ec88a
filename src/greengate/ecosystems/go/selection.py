"""Go packages, with the packages that import them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from greengate.ecosystems.go import packages
from greengate.globs import ancestors, is_under, parent, relative
from greengate.model import Finding
from greengate.text import decode
from greengate.tools import find
from greengate.tools.commandline import split, with_targets
from greengate.tools.selection import failing_files, only_code
from greengate.tools.tool import Argv, Scope

#: A test that uses one of these may build or read any package.
_UNTRACED = r'"(?:os/exec|go/parser|go/build|plugin|golang\.org/x/tools/[^"]*)"'


def related(scope: Scope) -> Argv | None:
    line = split(find("go-test"), scope.argv)
    if line.targets != ("./...",) or not line.certain or not only_code(scope, ".go"):
        return None
    modules = packages.modules(scope.files)
    sources = {
        path: decode(scope.files.read(path) or b"")
        for path in scope.files.paths
        if path.endswith(".go") and _in_pattern(path, scope.dir, modules)
    }
    if scope.dir not in modules or not all(path in sources for path in scope.changed):
        return None
    tested = {parent(path) for path in sources if path.endswith("_test.go")}
    chosen = {parent(path) for path in _affected(scope.changed, sources, modules)} & tested
    # `./...` passes over a package that build constraints leave empty; naming it is an error.
    unconditional = {parent(path) for path, text in sources.items() if "//go:build" not in text}
    if not chosen or chosen == tested or chosen - unconditional:
        return None
    return _on(scope.argv, [relative(folder, scope.dir) for folder in chosen])


def select(argv: Argv, folder: str, failures: Sequence[Finding]) -> Argv | None:
    files = failing_files(folder, failures)
    return _on(argv, [parent(path) for path in files]) if files and "-args" not in argv else None


def _on(argv: Argv, folders: list[str]) -> Argv | None:
    tool = find("go-test")
    targets = sorted({"." if folder == "." else f"./{folder}" for folder in folders})
    return with_targets(tool, argv, targets) if split(tool, argv).certain else None


def _in_pattern(path: str, module: str, modules: dict[str, str]) -> bool:
    """Whether `./...` reaches a file."""
    if not is_under(path, module):
        return False
    owner = next((folder for folder in ancestors(parent(path)) if folder in modules), None)
    parts = relative(path, module).split("/")
    return owner == module and not any(part in ("testdata", "vendor") or part[0] in "._" for part in parts)


def _affected(changed: Sequence[str], sources: dict[str, str], modules: dict[str, str]) -> set[str]:
    importers = defaultdict(list)
    for path, text in sources.items():
        for quoted in set(re.findall(r'(?m)(?:^|import\b|;)[ \t(]*+[\w.]*+ *+["`]([\w./~-]++)["`]', text)):
            importers[packages.folder_of(quoted, modules)].append(path)
    found = {
        path for path, text in sources.items() if path.endswith("_test.go") and re.search(_UNTRACED, text)
    }
    pending = list(changed)
    while pending:
        found.add(path := pending.pop())
        if not path.endswith("_test.go"):
            pending += importers.pop(parent(path), [])
    return found
