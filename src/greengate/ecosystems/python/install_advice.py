"""The command that installs a project's dependencies, its checks' tools among them."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Set

from greengate import globs
from greengate.detect.folder import Folder
from greengate.detect.manifest import Table
from greengate.ecosystems.python.requirements import normalised

_INSTALL = {
    "uv": "uv sync",
    "poetry": "poetry install",
    "pdm": "pdm install",
    "pipenv": "pipenv install --dev",
    "hatch": "hatch env create",
}
#: Each manager's option for an extra, and for a group.
OPTIONS = {"uv": ("--extra", "--group"), "poetry": ("--extras", "--with"), "pdm": ("-G", "-G")}
#: Followed by a package, each adds it to the development dependencies.
ADD = {
    "uv": "uv add --dev",
    "poetry": "poetry add --group dev",
    "pdm": "pdm add -d",
    "pipenv": "pipenv install --dev",
}
_USUAL_EXTRAS = ("dev", "test", "tests", "testing", "lint")


def install_command(folder: Folder, manager: str, programs: Set[str]) -> str | None:
    manifest = folder.load("pyproject.toml")
    extras = packages_by_name(manifest.table("project", "optional-dependencies"))
    groups = packages_by_name(manifest.table("dependency-groups"))
    missing = set(programs) - groups.get("dev", set())
    missing -= set(map(normalised, manifest.lenient().table("project").texts("dependencies")))
    usual = [name for name in extras if name in _USUAL_EXTRAS and manager == "pip"]
    missing.difference_update(*(extras[name] for name in usual))
    more_groups, more_extras = list(holding(groups, missing)), list(holding(extras, missing))
    if manager != "pip":
        if manager not in OPTIONS:
            return _INSTALL[manager]
        for_extra, for_group = OPTIONS[manager]
        options = [*((for_extra, name) for name in more_extras), *((for_group, name) for name in more_groups)]
        return " ".join([_INSTALL[manager], *map(shlex.join, options)])
    lists = (
        globs.relative(path, folder.dir) for path in folder.survey.within(folder.dir, "*requirements*.txt")
    )
    wanted = [("-r", name) for name in lists if "doc" not in name]
    if folder.first("setup.py") or "project" in manifest:
        chosen = ",".join([*usual, *more_extras])
        wanted.append(("-e", f".[{chosen}]" if chosen else "."))
    wanted += (("--group", name) for name in groups if name == "dev" or name in more_groups)
    return " ".join(["pip install", *map(shlex.join, wanted)]) if wanted else None


def packages_by_name(table: Table) -> dict[str, set[str]]:
    """The packages of each extra or group, with those of the groups that it includes."""
    table = table.lenient()
    found = {name: set(map(normalised, table.texts(name))) for name in table}
    for name in [*found] * 3:
        found[name].update(*(found.get(each.text("include-group"), ()) for each in table.tables(name)))
    return found


def holding(lists: Mapping[str, set[str]], missing: set[str]) -> Iterator[str]:
    """Few of the lists that hold these packages, which it takes out of `missing`."""
    while lists:
        best = max(lists, key=lambda name: (len(lists[name] & missing), -len(lists[name])))
        if not lists[best] & missing:
            return
        missing -= lists[best]
        yield best
