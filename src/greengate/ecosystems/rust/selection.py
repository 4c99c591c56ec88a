"""Cargo's crates, with the crates that depend on them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from greengate.ecosystems.rust import crates
from greengate.ecosystems.rust.crates import Crate
from greengate.globs import is_under, join, relative
from greengate.model import Finding
from greengate.tools import find
from greengate.tools.commandline import split
from greengate.tools.selection import only_code
from greengate.tools.tool import Argv, Scope

_WHOLE = ("--workspace", "--all")
_CHOOSING = ("-p", "--package", "--exclude", "--manifest-path", "-F", "--features")
_OTHER_TARGETS = ("tests/", "benches/", "examples/")


def test_related(scope: Scope) -> Argv | None:
    known = crates.crates(scope.files, scope.dir)
    affected = _affected(scope, known)
    if not affected or len(affected) == len(known) or not set(_WHOLE) & set(scope.argv):
        return None
    members, left_out = (crates.workspace_list(scope.files, scope.dir, key) for key in ("members", "exclude"))
    for crate in affected:
        place = PurePosixPath("/", relative(crate.dir, scope.dir))
        listed = crate.dir == scope.dir or any(place.match(f"/{each}") for each in members)
        excluded = any(is_under(crate.dir, join(scope.dir, each)) for each in left_out)
        # A crate that is left out may be the one that turns a feature on, and with it some tests.
        if not listed or excluded or crate.manifest.get("features"):
            return None
    rest = [word for word in scope.argv[2:] if word not in _WHOLE]
    return (*scope.argv[:2], *(f"--package={crate.name}" for crate in affected), *rest)


def check_related(scope: Scope) -> Argv | None:
    """Drops `--all-targets` where the affected crates have nothing but libraries and programs."""
    affected = _affected(scope, crates.crates(scope.files, scope.dir))
    if not affected or "--all-targets" not in scope.argv:
        return None
    for crate in affected:
        if {"test", "bench", "example"} & crate.manifest.keys():
            return None
        for path in _sources(scope, crate.dir):
            conditional = re.search(rb"\b(?:\w*test|bench)\b", scope.files.read(path) or b"")
            if conditional or relative(path, crate.dir).startswith(_OTHER_TARGETS):
                return None
    return tuple(word for word in scope.argv if word != "--all-targets")


def select(argv: Argv, _folder: str, failures: Sequence[Finding]) -> Argv | None:
    line = split(find("cargo-test"), argv)
    names = {each.test or "" for each in failures}
    filtered = line.targets or any(not word.startswith("-") for word in line.tail)
    if not names or "" in names or filtered or any(name.endswith("(doctest)") for name in names):
        return None
    return (*argv, *(() if line.tail else ("--",)), "--exact", *sorted(names))


def _sources(scope: Scope, folder: str) -> list[str]:
    return [path for path in scope.files.paths if path.endswith(".rs") and is_under(path, folder)]


def _affected(scope: Scope, known: list[Crate]) -> list[Crate]:
    if not only_code(scope, ".rs") or any(word.partition("=")[0] in _CHOOSING for word in scope.argv):
        return []
    names = set()
    for path in scope.changed:
        owners = [crate for crate in known if is_under(path, crate.dir)]
        if not owners:
            return []
        names |= {crate.name for crate in owners if crate.dir != "." or len(owners) == 1}
    # Source can be shared by its path, and a program run by its name, with no dependency declared.
    untraced = rb'(?:#\[path *=|include(?:_str|_bytes)?!\()[^;]{0,100}"/?\.\./|Command::'
    for crate in known:
        if crate.name not in names:
            texts = (scope.files.read(path) or b"" for path in _sources(scope, crate.dir))
            names |= {crate.name} if any(re.search(untraced, text) for text in texts) else set()
    names = crates.with_dependants(names, known)
    return [crate for crate in known if crate.name in names]
