"""The test files that import what changed, among those that pytest would collect."""

from __future__ import annotations

import configparser
import re
import shlex
import tomllib
from collections.abc import Sequence
from fnmatch import fnmatch
from itertools import pairwise
from typing import Any

from greengate.ecosystems.python.imports import ImportGraph
from greengate.globs import ancestors, is_under, join, named, parent, relative
from greengate.model import Finding
from greengate.text import decode
from greengate.tools import find
from greengate.tools.commandline import split, with_targets
from greengate.tools.selection import failing_files
from greengate.tools.tool import Argv, Scope

_CONFIGS = (
    "pytest.toml",
    ".pytest.toml",
    "pytest.ini",
    ".pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
)
_COVERAGE_CONFIGS = (".coveragerc", ".coveragerc.toml", "pyproject.toml", "setup.cfg", "tox.ini")
_NOT_ENTERED = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}")
#: Options that change what is collected, or load code, in ways that are not followed here.
_UNTRACED = (
    *(
        "--doctest",
        "--xdoctest",
        "--pyargs",
        "--ds",
        "--rootdir",
        "--config-file",
        "--override-ini",
        "-c",
        "-o",
    ),
    *("--mypy", "--ruff", "--flake8", "--pylint", "--black", "--nbval", "--nbmake"),
)
_COLLECTION_HOOKS = (b"collect_ignore", b"pytest_ignore_collect", b"pytest_collect_file", b"django")


def related(scope: Scope) -> Argv | None:
    line = split(find("pytest"), scope.argv)
    code = all(path.endswith(".py") and not path.endswith("conftest.py") for path in scope.changed)
    if not code or not line.certain or line.tail:
        return None
    try:
        home, settings = _settings(scope)
        options = [*_words(settings.get("addopts", "")), *line.options]
        tests = _collected(scope, home, settings, options, line.targets)
    except (ValueError, configparser.Error):
        return None
    conftests = [path for path in scope.files.paths if path.rpartition("/")[2] == "conftest.py"]
    if _untraced(scope, settings, options, conftests) or _has_a_coverage_floor(scope, options):
        return None
    graph = ImportGraph(scope.files, [*tests, *conftests])
    # A file that nothing imports may be loaded in some other way.
    if not graph.reached.issuperset(scope.changed):
        return None
    # What the project's own code loads or starts by name is not a test file.
    only_tests = set(scope.changed) <= set(tests)
    dynamic = graph.dynamic & {*tests, *conftests} if only_tests else graph.dynamic
    affected = graph.dependants([*scope.changed, *dynamic])
    folders = [parent(path) for path in conftests if path in affected]
    chosen = [path for path in tests if path in affected or any(is_under(path, each) for each in folders)]
    if not chosen or len(chosen) == len(tests):
        return None
    return _on(scope.argv, [relative(path, scope.dir) for path in chosen], options)


def select(argv: Argv, folder: str, failures: Sequence[Finding]) -> Argv | None:
    files = failing_files(folder, failures)
    line = split(find("pytest"), argv)
    return _on(argv, files, argv) if files and line.certain and not line.tail else None


def _on(argv: Argv, files: list[str], options: Sequence[str]) -> Argv:
    measured = any(option.startswith("--cov") for option in options)
    return with_targets(find("pytest"), argv, files, ("--cov-fail-under=0",) if measured else ())


def _has_a_coverage_floor(scope: Scope, options: list[str]) -> bool:
    """Only all the tests together can show that it is still met."""
    if not any(option.startswith("--cov") for option in options):
        return False
    names = (*_COVERAGE_CONFIGS, *_values(options, "--cov-config"))
    texts = [*options, *(decode(scope.files.read(join(scope.dir, name)) or b"") for name in names)]
    return any(re.search("fail[-_]under", text) for text in texts)


def _untraced(scope: Scope, settings: dict[str, Any], options: list[str], conftests: list[str]) -> bool:
    plugins = [name for name in _values(options, "-p") if not name.startswith("no:")]
    manifests = (join(scope.dir, name) for name in ("pyproject.toml", "setup.cfg", "setup.py"))
    return (
        bool(plugins)
        or any(option.startswith(_UNTRACED) for option in options)
        or any(key.lower() == "django_settings_module" for key in settings)
        or any(b"pytest11" in (scope.files.read(path) or b"") for path in manifests)
        or any(hook in (scope.files.read(path) or b"") for path in conftests for hook in _COLLECTION_HOOKS)
    )


def _collected(
    scope: Scope, home: str, settings: dict[str, Any], options: list[str], targets: Argv
) -> list[str]:
    stated = targets or (_words(settings.get("testpaths", "")) if home == scope.dir else ())
    roots = [join(scope.dir, path) for path in stated] or [scope.dir]
    patterns = tuple(_words(settings.get("python_files", "test_*.py *_test.py")))
    barred = tuple(_words(settings.get("norecursedirs", _NOT_ENTERED)))
    present = all(any(is_under(path, root) for path in scope.files.paths) for root in roots)
    if not present or any("/" in pattern for pattern in patterns):
        raise ValueError("a pattern or a test's id, which only pytest can resolve")
    ignored = [join(scope.dir, path) for path in _values(options, "--ignore")]
    globs = [join(scope.dir, pattern) for pattern in _values(options, "--ignore-glob")]

    def entered(path: str, root: str) -> bool:
        folders = (folder for folder in ancestors(parent(path)) if folder != root and is_under(folder, root))
        return is_under(path, root) and not any(
            named(barred)(folder) or any(fnmatch(f"/{folder}", f"*/{each}") for each in barred if "/" in each)
            for folder in folders
        )

    return [
        path
        for path in scope.files.paths
        if path.endswith(".py")
        if path in roots or (named(patterns)(path) and any(entered(path, root) for root in roots))
        if not any(is_under(path, each) for each in ignored)
        if not any(fnmatch(place, each) for each in globs for place in ancestors(path))
    ]


def _settings(scope: Scope) -> tuple[str, dict[str, Any]]:
    """The folder of the file that configures pytest, and its settings."""
    for folder in ancestors(scope.dir):
        for name in _CONFIGS:
            data = scope.files.read(join(folder, name))
            if data is not None and (found := _section(name, decode(data))) is not None:
                return folder, found
    return scope.dir, {}


def _section(name: str, text: str) -> dict[str, Any] | None:
    found: dict[str, Any] | None
    if name == "pyproject.toml":
        found = tomllib.loads(text).get("tool", {}).get("pytest")
        return None if found is None else dict(found.get("ini_options", found))
    if name.endswith(".toml"):
        found = tomllib.loads(text).get("pytest")
    else:
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        title = "tool:pytest" if name == "setup.cfg" else "pytest"
        found = dict(parser[title]) if title in parser else None
    return found or {} if "pytest" in name else found


def _words(value: str | Sequence[str]) -> list[str]:
    return shlex.split(value) if isinstance(value, str) else list(value)


def _values(options: list[str], name: str) -> list[str]:
    apart = [value for option, value in pairwise(options) if option == name]
    return apart + [option.partition("=")[2] for option in options if option.startswith(f"{name}=")]
