"""What each of a project's pytest tests used, and which tests a change can therefore reach.

A set of tests is a number with a bit for each test, so that -1 is every test.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from greengate import globs
from greengate.ecosystems.python.edits import Edits, edits_between
from greengate.ecosystems.python.mentions import ANY_NAME, Mentions, mentions_in
from greengate.model import Change, Edit, Files
from greengate.store import cache
from greengate.values import frozen

EVERY_TEST = -1
#: Native code opens files unseen, but not these.
_DOCUMENTS = (
    ".md",
    ".markdown",
    ".mdx",
    ".mdc",
    ".rst",
    ".adoc",
    "/LICENSE",
    "/README",
    "/CHANGES",
    "/AUTHORS",
)
_DESCRIBING = ("__doc__", "getdoc", "__annotations__", "get_type_hints", "get_annotations", "signature")
_TEST_FILES = ("test_*.py", "*_test.py")


@frozen
class Record:
    #: The id of the test that each bit stands for.
    ids: tuple[str, ...]
    #: The tests that each file holds.
    files: Mapping[str, int]
    #: By file and name, the tests that ran a function or did `<open>`, `<list>`, `<module>` or `<imported>`.
    uses: Mapping[str, Mapping[str, int]]
    #: A file, with the file and the name of a function that opened it.
    openers: frozenset[tuple[str, str, str]]
    #: The tests that did not pass, or that do what cannot be followed.
    always: int
    failed: int
    skipped: int
    #: False before Python 3.11, where a method goes by its bare name.
    has_qualified_names: bool = True

    @property
    def tests(self) -> int:
        return union(self.files.values())

    def tests_of(self, path: str, function: str) -> int:
        return self.uses.get(path, {}).get(function if self.has_qualified_names else _bare(function), 0)


def union(sets: Iterable[int]) -> int:
    found = 0
    for each in sets:
        found |= each
    return found


class Reach:
    """Gathers the tests that edits can reach."""

    def __init__(self, record: Record, files: Files) -> None:
        self._record, self._files = record, files
        self.tests_of = record.tests_of
        self.tests = record.always
        #: False while every module still does at import what it did before.
        self.must_collect = False
        self.edits_code = False
        self._sources: dict[str, bytes] = {}
        self._mentions: dict[str, list[Mentions]] = {}
        self._followed: set[tuple[str, ...]] = set()

    def add(self, change: Change) -> None:
        for edit in change.edits:
            if self.tests < 0:
                return
            if not edit.regular or edit.new is None or edit.old not in (None, edit.new):
                self.tests = EVERY_TEST
            elif edit.new.endswith(".py"):
                self._add_module(edit, change)
            elif edit.old and (self._used(edit.new, "<open>") or f"/{edit.new}".endswith(_DOCUMENTS)):
                self._add_readers(edit.new)
            else:  # A test may have asked whether it exists, or read it through native code.
                self.tests = EVERY_TEST

    def _used(self, path: str, name: str) -> int:
        return self._record.uses.get(path, {}).get(name, 0)

    def _is_first(self, *step: str) -> bool:
        is_first = step not in self._followed
        self._followed.add(step)
        return is_first and self.tests >= 0

    def _add_readers(self, path: str) -> None:
        self.tests |= self._used(path, "<open>")
        for opened, file, function in self._record.openers:
            if opened == path:
                self._add_function(file, function)

    def _add_module(self, edit: Edit, change: Change) -> None:
        path = edit.path
        old, new = change.base.read(path) or b"", change.candidate.read(path) or b""
        if not self._is_first(path, cache.digest(old, new)):
            return
        self.edits_code = True
        edits = edits_between(old, new)
        self._add_readers(path)
        is_test_file = path in self._record.files or (not edit.old and globs.named(_TEST_FILES)(path))
        if not edit.old:
            self._add_new_module(path, change)
        if (edits.process and (self._used(path, "<module>") or not edit.old)) or (
            edits.module and not edit.old and not is_test_file
        ):
            self.tests = EVERY_TEST
        elif is_test_file:
            self._add_users_of_module(path)
        else:
            self._add_edits(path, edits, change)

    def _add_new_module(self, path: str, change: Change) -> None:
        self.must_collect = True
        folder, stem = globs.parent(path), _stem(path)
        is_in_package = globs.join(folder, "__init__.py") in change.base.paths
        if path.endswith("__init__.py") or (stem in sys.stdlib_module_names and not is_in_package):
            self.tests = EVERY_TEST
        for above in globs.ancestors(folder):
            self.tests |= self._used(above, "<list>")
            if any(globs.is_under(each, above) for each in change.base.paths):
                break
        self._add_name(stem)

    def _add_users_of_module(self, path: str) -> None:
        """Any test may use a module, but for a file of tests that no other file names."""
        self.must_collect = True
        users = self._used(path, "<module>") | self._record.files.get(path, 0)
        if path in self._record.files:
            named = (file for file, each in self._mentioning(_stem(path)) if file != path)
            # A test's file that was not seen to run was compiled in another folder.
            users = EVERY_TEST if any(named) or not self._used(path, "<module>") else users
        self.tests |= users

    def _add_edits(self, path: str, edits: Edits, change: Change) -> None:
        if edits.names or edits.local_names or edits.described:
            self.must_collect = True
            self.tests |= self._used(path, "<imported>")
        is_loaded = bool(self._used(path, "<module>"))
        if is_loaded and (edits.module or self._imports_something_new(edits, change)):
            self.tests = EVERY_TEST
        for function in edits.bodies:
            self._add_function(path, function)
        if not is_loaded:
            return
        for name in edits.names:
            self._add_name(name)
        for name in edits.local_names:
            self._add_name(name, only_in=path)
        if any(name[0] != "_" and not any(self._mentioning(name)) for name in edits.constants):
            self.tests = EVERY_TEST  # Only a library can be reading it.
        for function in edits.described:
            self._add_description(path, function)
        if edits.names and self.tests >= 0:
            self.tests |= self._tests_mentioning(ANY_NAME)

    def _imports_something_new(self, edits: Edits, change: Change) -> bool:
        known = {
            _stem(path) for path in (*self._modules, *(edit.path for edit in change.edits if not edit.old))
        }
        return any(known.isdisjoint(parts) for parts in edits.imports)

    def _add_function(self, path: str, function: str) -> None:
        tests = self.tests_of(path, function)
        self.tests |= tests
        self._add_users_of_kept(path, function, tests)

    def _add_users_of_kept(self, path: str, function: str, tests: int) -> None:
        """Only the first test runs what lies behind a cache. Follow its callers in those tests up to one."""
        # Each function, with the name by which it calls the one before, and that one's tests.
        pending = [
            (path, each, "", 0)
            for each in self._in(path)
            if function in (each.function, _bare(each.function))
        ]
        while pending:
            path, found, callee, ran_callee = pending.pop()
            name, own = _called_as(found.function), self.tests_of(path, found.function)
            if found.keeps is not None and (
                not callee or found.kept_from is None or callee in found.kept_from
            ):
                if not found.keeps:  # It is kept in an object, and a test that did the work had a new one.
                    self.tests |= own & ~ran_callee if ran_callee >= 0 else own
                elif self._is_first("kept", path, found.function):
                    readers = union(map(self._tests_using, found.keeps))
                    # A test that runs a function which always writes the state gets its own.
                    self.tests |= readers | own if found.kept_from is None or own < 0 else readers & ~own
            if not self._is_first("callers", path, found.function, hex(tests)):
                continue
            if "<locals>" in found.function:  # Whatever calls it got it from the function around it.
                outer = found.function.rpartition(".<locals>.")[0]
                pending += [(path, each, name, own) for each in self._in(path) if each.function == outer]
                continue
            for file, caller in self._mentioning(name, among=tests):
                if caller.function and self.tests_of(file, caller.function) & tests:
                    pending.append((file, caller, name, own))
                elif not caller.function and _bare(found.function) in caller.wrapped:
                    self.tests |= union(map(self._tests_using, caller.binds or ()))

    def _tests_using(self, name: str) -> int:
        found = self._mentioning(name)
        return union(self.tests_of(path, each.function) for path, each in found if each.function)

    def _tests_mentioning(self, name: str) -> int:
        """Those that run a function which mentions it, or use a module that does so at import."""
        found = self._mentioning(name)
        return union(self.tests_of(path, each.function or "<module>") for path, each in found)

    def _add_name(self, name: str, only_in: str = "") -> None:
        if not self._is_first("name", name, only_in):
            return
        for path in () if only_in else self._modules:
            if f"class {name}".encode() in self._source(path):
                methods = (each.function for each in self._in(path) if f".{name}." in f".{each.function}")
                self.tests |= union(self.tests_of(path, method) for method in methods)
        for path, found in self._mentioning(name):
            if only_in in ("", path):
                self._add_user(path, found)

    def _add_user(self, path: str, found: Mentions) -> None:
        if found.function:
            self._add_function(path, found.function)
        elif found.binds is None or (path in self._record.files and not found.is_import):
            self._add_users_of_module(path)
        else:
            self.tests |= self._used(path, "<imported>")
            for name in found.binds:
                self._add_name(name)
                # What nothing names, such as a table of routes, is read by a library.
                if (
                    not found.is_import
                    and not any(self._mentioning(name))
                    and not self._is_defined(path, name)
                ):
                    self._add_users_of_module(path)

    def _is_defined(self, path: str, name: str) -> bool:
        return any(name in each.function.split(".") for each in self._in(path))

    def _add_description(self, path: str, function: str) -> None:
        """A docstring or an annotation is read by code that is handed the function, or that searches for it."""
        readers = union(map(self._tests_mentioning, _DESCRIBING))
        if not function:
            self.tests |= readers
            return
        self.tests |= readers & self._tests_mentioning(ANY_NAME)
        name = _called_as(function)
        for file, found in self._mentioning(name):
            if name in found.passed:
                self._add_user(file, found)
        if self._used("", "<checks types>"):
            self.tests |= self.tests_of(path, function)

    @cached_property
    def _modules(self) -> dict[str, int]:
        """The modules that ran, each with the tests that ran any of its functions."""
        return {
            path: union(tests for name, tests in uses.items() if name != "<module>")
            for path, uses in self._record.uses.items()
            if "<module>" in uses
        }

    def _mentioning(self, name: str, among: int = EVERY_TEST) -> Iterator[tuple[str, Mentions]]:
        """With `among`, only modules are searched in which those tests ran a function."""
        word = b"" if name == ANY_NAME else name.encode()
        for path, tests in self._modules.items():
            if (among <= 0 or tests & among) and word in self._source(path):
                yield from ((path, each) for each in self._in(path) if name in each.names)

    def _source(self, path: str) -> bytes:
        if path not in self._sources:
            self._sources[path] = self._files.read(path) or b""
        return self._sources[path]

    def _in(self, path: str) -> list[Mentions]:
        if path not in self._mentions:
            source = self._source(path)
            key = cache.digest("mentions", source)
            self._mentions[path] = cache.remembered("results", key, list, lambda: mentions_in(source))
        return self._mentions[path]


def _stem(path: str) -> str:
    return path.removesuffix("/__init__.py").rpartition("/")[2].removesuffix(".py")


def _bare(function: str) -> str:
    return function.rpartition(".")[2]


def _called_as(function: str) -> str:
    """A special method is called through its class."""
    *owners, name = function.split(".")
    return owners[-1] if owners and name.startswith("__") and name.endswith("__") else name
