"""An index of a repository's files, and cached reading of the few that matter."""

from __future__ import annotations

import fnmatch
import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from greengate import globs
from greengate.detect.manifest import Format, Table, format_of, parse
from greengate.model import Files, Problem
from greengate.paths import DEPENDENCY_FOLDERS, TEST_FOLDERS, VENDORED_FOLDERS
from greengate.text import decode

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

#: Folders of other people's code, and of data for tests.
_FOREIGN = (
    *sorted(DEPENDENCY_FOLDERS | VENDORED_FOLDERS),
    "*{{*",
    *("fixture", "fixtures", "__*fixtures__", "*[_-]fixtures", "testdata", "test[_-]data", "__snapshots__"),
)
#: Folders whose manifests are there to be shown, copied or tested.
_EXAMPLE_FOLDERS = (
    *("[Ee]xample", "[Ee]xamples", "_example", "_examples", "[Ss]ample", "[Ss]amples", "demo", "demos"),
    *("template", "templates", "template-*", "playground", "playgrounds", "dist", "external", "extern", ".*"),
    *("bench", "benchmark", "[Bb]enchmarks", "vendor-bin"),
)
_TESTS = TEST_FOLDERS | {"testing"}
#: A folder in one of these is a package, whatever its name.
_PACKAGE_FOLDERS = frozenset({"packages", "crates", "apps", "libs", "services", "modules"})


class Survey:
    """What every ecosystem reads a repository through. Paths are the model's; patterns match names."""

    def __init__(self, files: Files, ignore: tuple[str, ...] = ()):
        self._files = files
        self._ignored = globs.gitignore(ignore)
        self._memory: dict[Hashable, Any] = {}
        self._problems: dict[str, str] = {}
        self._sorted = sorted(files.paths)
        self._by_name: dict[str, list[str]] = {}
        self._by_folder: dict[str, list[str]] = {}
        for path in self._sorted:
            folder, _, name = path.rpartition("/")
            self._by_name.setdefault(name, []).append(path)
            self._by_folder.setdefault(folder or ".", []).append(name)
        self._by_suffix: dict[str, list[str]] = {}
        for name in self._by_name:
            self._by_suffix.setdefault(name.rpartition(".")[2], []).append(name)
        self._foreign: dict[str, bool] = {}

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(Problem(path, message) for path, message in sorted(self._problems.items()))

    def complain(self, path: str, message: str) -> None:
        """Record why a file cost its checks. The first complaint about it stands."""
        self._problems.setdefault(path, message)

    def remember(self, key: Hashable, compute: Callable[[], _Result]) -> _Result:
        if key not in self._memory:
            self._memory[key] = compute()
        return cast("_Result", self._memory[key])

    # Where things are.

    def has(self, path: str) -> bool:
        return path in self._files.paths

    def is_folder(self, path: str) -> bool:
        at = bisect_left(self._sorted, path + "/")
        return path == "." or (at < len(self._sorted) and self._sorted[at].startswith(path + "/"))

    def exists(self, path: str) -> bool:
        return self.has(path) or self.is_folder(path)

    def within(self, folder: str, *patterns: str) -> list[str]:
        """The files directly in a folder that match, in the patterns' order."""
        found: list[str] = []
        for pattern in patterns:
            names: Sequence[str] = [pattern]
            if _is_wild(pattern):
                names = list(filter(globs.named((pattern,)), self._by_folder.get(folder, ())))
            found += filter(self.has, (globs.join(folder, name) for name in names))
        return list(dict.fromkeys(found))

    def first(self, folder: str, *patterns: str) -> str | None:
        return next(iter(self.within(folder, *patterns)), None)

    def nearest(self, folder: str, *patterns: str) -> str | None:
        """The first match in the folder or, failing that, above it."""
        return next(filter(None, (self.first(each, *patterns) for each in globs.ancestors(folder))), None)

    def under(self, folder: str, *patterns: str) -> list[str]:
        """Every file at any depth below a folder that matches; with no pattern, every file."""
        return _below(
            folder, self.remember(patterns, lambda: self._named(patterns)) if patterns else self._sorted
        )

    def find(self, folder: str, *patterns: str) -> list[str]:
        """Like `under`, less vendored code, fixtures and what the user ignores."""
        own = self.remember(("own", patterns), lambda: list(filter(self._is_own, self.under(".", *patterns))))
        return _below(folder, own)

    def folders_with(self, *patterns: str) -> list[str]:
        """The folders that hold such a file and may be projects, each after those above it."""
        folders = {globs.parent(path) for path in self.find(".", *patterns)} if patterns else set()
        kept = (folder for folder in folders if not self.is_example(folder))
        return sorted(kept, key=lambda folder: [] if folder == "." else folder.split("/"))

    def is_example(self, folder: str) -> bool:
        """Whether a folder is, or lies in, an example, a template or a case of some test."""
        parts = [] if folder == "." else folder.split("/")
        return any(
            above in _TESTS or (above not in _PACKAGE_FOLDERS and globs.named(_EXAMPLE_FOLDERS)(part))
            for above, part in zip(["", *parts], parts, strict=False)
        )

    def _named(self, patterns: tuple[str, ...]) -> list[str]:
        names: set[str] = set()
        for pattern in patterns:
            suffix = pattern.rpartition(".")[2]
            likely = self._by_suffix.get(suffix, ()) if suffix.isalnum() and "." in pattern else self._by_name
            names.update(
                filter(re.compile(fnmatch.translate(pattern)).match, likely)
                if _is_wild(pattern)
                else {pattern} & self._by_name.keys()
            )
        return sorted(path for name in names for path in self._by_name[name])

    def _is_own(self, path: str) -> bool:
        folder = path.rpartition("/")[0]
        if folder not in self._foreign:
            self._foreign[folder] = any(map(globs.named(_FOREIGN), folder.split("/")))
        return not self._foreign[folder] and not self._ignored(path)

    # What they say.

    def text(self, path: str | None) -> str:
        """A file's text; empty if there is no such file."""
        if path is None or not self.has(path):
            return ""

        def read() -> str:
            text = decode(self._files.read(path) or b"")
            return text if "\n" in text else text.replace("\r", "\n")

        return self.remember(("text", path, None), read)

    def load(self, path: str | None, form: Format | None = None) -> Table:
        """A structured file, read by its suffix unless `form` is given. Empty if absent or broken."""
        if path is None or not self.has(path):
            return Table()

        def read() -> Table:
            try:
                data = parse(self.text(path), form or format_of(path))
            except ValueError as error:
                self.complain(path, str(error))
                return Table()
            return Table(data, lambda message: self.complain(path, message))

        return self.remember(("table", path, form, None), read)

    def manifest(self, folder: str, name: str, form: Format | None = None) -> Table:
        return self.load(globs.join(folder, name), form)


def _is_wild(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or "[" in pattern


def _below(folder: str, paths: list[str]) -> list[str]:
    # "0" is the character after "/".
    return (
        paths[:]
        if folder == "."
        else paths[bisect_left(paths, folder + "/") : bisect_left(paths, folder + "0")]
    )


def remembered(
    function: Callable[Concatenate[Survey, _Arguments], _Result],
) -> Callable[Concatenate[Survey, _Arguments], _Result]:
    """Compute a function of a survey once for each set of hashable arguments."""

    @wraps(function)
    def once(survey: Survey, /, *args: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        return survey.remember((function, args, *named.items()), lambda: function(survey, *args, **named))

    return once
