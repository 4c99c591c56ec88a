"""Which of a repository's other projects a project names in its files, whatever its manifest declares."""

from __future__ import annotations

import re
from collections.abc import Mapping

from greengate import globs
from greengate.model import Profile
from greengate.repo.tree import Tree
from greengate.store import cache
from greengate.text import decode
from greengate.values import replace

#: They name every project, and no tool follows those names.
_NOT_CODE = ("*.md", "*.lock", "*-lock.*", "*.sum")
_MOST_REMEMBERED = 5000


def with_siblings(profile: Profile, tree: Tree) -> Profile:
    """Each check with the projects that its own may reach: by a relative path, by name, or through a third."""
    folders = sorted({project.dir for project in profile.projects} - {"."})
    if not folders or len({project.dir for project in profile.projects}) < 2:
        return profile
    named = _named_by(folders, _names(profile, tree), tree)
    for project in profile.projects:
        named.get(project.dir, set()).update(project.depends_on)

    def reached(folder: str) -> tuple[str, ...]:
        found = [each for each in folders if globs.is_under(folder, each)][-1:]
        for each in found:
            found += [other for other in sorted(named.get(each, ())) if other not in found]
        return tuple(sorted(found[1:]))

    checks = (each if each.per_file else replace(each, siblings=reached(each.dir)) for each in profile.checks)
    return replace(profile, checks=tuple(checks))


def _names(profile: Profile, tree: Tree) -> dict[str, set[str]]:
    """The projects that each name may stand for: a folder's, a package's, or an alias in the root's settings."""
    names: dict[str, set[str]] = {}
    inner = [project for project in profile.projects if project.dir != "."]
    for project in inner:
        for name in filter(None, (project.dir, project.dir.rpartition("/")[2], project.name)):
            for spelling in (name, name.replace("-", "_")):
                names.setdefault(spelling, set()).add(project.dir)
    settings = {path for check in profile.checks for path in check.includes if "/" not in path}
    for path in sorted(settings.union(filter(globs.named(("*config*",)), tree.names_in(".")))):
        pairs = re.findall(
            r"""["']([^"'\s*]+?)/?\*?["']\s*:[^"'\n]*\s*["']([^"'\s]+)""", decode(tree.read(path) or b"")
        )
        for alias, target in pairs:
            for project in (each for each in inner if globs.is_under(globs.join(".", target), each.dir)):
                names.setdefault(alias, set()).add(project.dir)
    return names


def _named_by(folders: list[str], names: Mapping[str, set[str]], tree: Tree) -> dict[str, set[str]]:
    """Each folder is searched once for each version of its content."""
    key = cache.digest("siblings", folders, sorted((name, sorted(each)) for name, each in names.items()))
    known: dict[tuple[str, str], list[str]] = cache.load("memos", key, dict) or {}
    versions = {folder: (folder, tree.folder_id(folder)) for folder in folders}
    if unknown := [folder for folder in folders if versions[folder] not in known]:
        found = _search(unknown, folders, names, tree)
        known |= {versions[folder]: sorted(found[folder]) for folder in unknown}
        cache.save("memos", key, dict(list(known.items())[-max(_MOST_REMEMBERED, len(folders)) :]))
    return {folder: set(known.get(versions[folder], folders)) for folder in folders}


def _search(
    wanted: list[str], folders: list[str], names: Mapping[str, set[str]], tree: Tree
) -> dict[str, set[str]]:
    words = "|".join(re.sub(r"[][\\.*+?^$(){}|]", r"\\\g<0>", name) for name in names)
    pattern = rf"""(\.\./)+[^]["'`()[:space:],;:]*|(["'`]|(import|from) +)({words})([^[:alnum:]_-]|$)"""
    found: dict[str, set[str]] = {folder: set() for folder in wanted}
    for path, text in set(tree.search(pattern, wanted, leaving_out=_NOT_CODE)):
        for owner in (folder for folder in globs.ancestors(path) if folder in found):
            if text.startswith("../"):
                # From the file, as an import is, or from the project, as a command's or a test's path is.
                places = {globs.join(start, text.partition("*")[0]) for start in (globs.parent(path), owner)}
                found[owner].update(
                    other
                    for place in places
                    for other in folders
                    if globs.is_under(place, other) or ("*" in text and globs.is_under(other, place))
                )
            else:
                name = re.sub(r"""^(?:["'`]|(?:import|from) +)""", "", text)
                found[owner].update(names.get(name) or names.get(name[:-1], ()))
    return found
