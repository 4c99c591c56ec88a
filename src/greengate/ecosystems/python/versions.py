"""The versions of the packages that a Python project asks for, and of those that it has."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from packaging.specifiers import SpecifierSet

from greengate import globs
from greengate.detect.ecosystem import Workdir
from greengate.detect.packages import Packages, Wanted, packages_of
from greengate.detect.survey import Survey
from greengate.ecosystems.python import environment, requirements
from greengate.ecosystems.python.detect import LOCKFILES, workspace_members, workspace_root
from greengate.ecosystems.python.requirements import normalised


def wanted(survey: Survey, dir: str) -> Wanted:
    root = workspace_root(survey, dir)
    lockfile = survey.first(root, *LOCKFILES)
    folders = dict.fromkeys([dir, root, *workspace_members(survey, root)])
    files = [path for folder in folders for path in requirements.files_of(survey, folder)]
    lines = [(path, line) for path in files for line in requirements.lines_in(survey, path)]
    named = [(normalised(line), line) for _, line in lines if requirements.is_named(line)]
    manifest = survey.manifest(dir, "pyproject.toml").lenient()
    plain = [*requirements.of_product(manifest), *manifest.table("dependency-groups").texts("dev")]
    plain += [] if lockfile else requirements.lines_in(survey, globs.join(dir, "requirements.txt"))
    everywhere = (
        line for line in plain if not re.search(r"""[;]|'(?:markers|optional|python|platform)'""", line)
    )
    return Wanted(
        lockfile or next((path for path, _ in lines), globs.join(dir, "pyproject.toml")),
        locked=packages_of(_locked(survey, lockfile)),
        declared=packages_of((name, range_of(line)) for name, line in named if name != "python"),
        required=frozenset(map(normalised, filter(requirements.is_named, everywhere))) - {"python"},
        other=sorted(
            {line for _, line in lines if not requirements.is_named(line) and not requirements.included(line)}
        ),
    )


def range_of(line: str) -> str:
    return "".join(re.sub(r"^[\w.-]*+", "", line).split())


def _locked(survey: Survey, lockfile: str | None) -> Iterator[tuple[str, str]]:
    """Less the project's own packages, whose code is the tree's."""
    if lockfile and lockfile.endswith("Pipfile.lock"):
        lock = survey.load(lockfile, "json").lenient()
        for group in (lock.table(name) for name in lock if name != "_meta"):
            for name in group:
                entry = group.table(name)
                yield normalised(name), f"{entry.text('version').lstrip('=')} {entry.text('ref')}"
        return
    # Parsing all of a lockfile, with each file's hash, takes tenths of a second.
    for block in survey.text(lockfile).replace("\r", "").split("\n[[package]]\n")[1:]:
        fields = dict(re.findall(r"(?m)^(name|version|source|revision|resolved_reference|url) = (.*)", block))
        source = fields.get("source", "")
        if not re.search(r"\b(?:editable|virtual) = ", source):
            origin = [
                source * ("registry" not in source),
                *map(fields.get, ("revision", "resolved_reference")),
            ]
            version = fields.get("version", "").strip('"')
            yield normalised(fields.get("name", "").strip('"')), f"{version} {''.join(filter(None, origin))}"


def present(workdir: Workdir, _wanted: Wanted) -> Packages:
    return packages_on(environment.search_path(workdir))


def packages_on(search_path: Iterable[Path]) -> Packages:
    """The first of each name, as an import would find it."""
    found: dict[str, frozenset[str]] = {}
    for folder in search_path:
        with suppress(OSError):
            for entry in os.listdir(folder):
                if named := re.fullmatch(r"(.+?)-(\d[^-]*?)(?:-py.*)?\.(?:dist|egg)-info", entry):
                    found.setdefault(normalised(named[1]), frozenset({named[2]}))
    return found


def allows(asked: str, version: str) -> bool:
    """True too for a range that cannot be read."""
    clauses = re.sub(r"^\[[^\]]*+\]|;.*|--hash.*|[()]", "", asked)
    clauses = re.sub(r"^=(\d[\d.]*?)(?:\.\*)?(?:=.*)?$", r"==\1.*", clauses)  # conda's
    try:
        return SpecifierSet(clauses).contains(version, prereleases=True)
    except ValueError:
        return True
