"""Which Python files a file may load. It errs towards more: a name matches under any source root."""

from __future__ import annotations

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator

from greengate.globs import ancestors, join, parent
from greengate.model import Files

#: Names that load or run code which no import statement shows.
_DYNAMIC = frozenset(
    {
        *("import_module", "__import__", "spec_from_file_location", "SourceFileLoader", "import_string"),
        *("runpy", "pkgutil", "entry_points", "exec", "eval", "doctest", "importorskip", "load_tests"),
        *("subprocess", "create_subprocess_exec", "create_subprocess_shell", "system", "popen", "pexpect"),
        *("pytester", "testdir", "script_runner", "rglob", "glob", "walk_packages"),
    }
)


class ImportGraph:
    """The files that `roots` reach through imports."""

    def __init__(self, files: Files, roots: Iterable[str]) -> None:
        self._files = files
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in files.paths:
            if path.endswith(".py"):
                parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
                for start in range(len(parts)):
                    self._by_name[".".join(parts[start:])].append(path)
        self._importers: dict[str, set[str]] = defaultdict(set)
        #: Files that may load anything.
        self.dynamic: set[str] = set()
        self.reached = set(roots)
        pending = list(self.reached)
        while pending:
            path = pending.pop()
            for loaded in self._loads(path):
                self._importers[loaded].add(path)
                if loaded not in self.reached:
                    self.reached.add(loaded)
                    pending.append(loaded)

    def dependants(self, paths: Iterable[str]) -> set[str]:
        """These files, and all that import one, directly or not."""
        found = set(paths)
        pending = list(found)
        while pending:
            more = self._importers[pending.pop()] - found
            found |= more
            pending += more
        return found

    def _loads(self, path: str) -> Iterator[str]:
        above = (join(folder, "__init__.py") for folder in ancestors(parent(path)))
        yield from (package for package in above if package in self._files.paths)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self._files.read(path) or b"")
        except (SyntaxError, ValueError, RecursionError):
            self.dynamic.add(path)
            return
        for node in ast.walk(tree):
            if _DYNAMIC.intersection(_identifiers(node)):
                self.dynamic.add(path)
            for name in _modules(node, path):
                parts = name.split(".")
                for count in range(1, min(len(parts), 20) + 1):
                    yield from self._by_name.get(".".join(parts[:count]), ())


def _identifiers(node: ast.AST) -> list[str]:
    match node:
        case ast.Attribute(value=ast.Name(id="platform")):
            return []
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.arg(arg=name) | ast.alias(name=name):
            return [name]
        case ast.ImportFrom(module=str(name)):
            return [name]
    return []


def _modules(node: ast.AST, path: str) -> list[str]:
    match node:
        case ast.Import(names=names):
            return [alias.name for alias in names]
        case ast.ImportFrom(module=module, names=names, level=level):
            package = [*(path.split("/")[:-level] if level else []), *([module] if module else [])]
            return [".".join([*package, alias.name]) for alias in names]
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)) if name in (
            "pytest_plugins",
            "__all__",
        ):
            return [str(each.value) for each in ast.walk(node) if isinstance(each, ast.Constant)]
        case ast.Constant(value=str(text)) if re.fullmatch(r"\w+(?:[.:]\w+)+", text):
            # As in `mock.patch("shop.prices.total")`.
            return [text.partition(":")[0]]
    return []
