"""What the layout of a Python project's files says, where its settings say nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence

from greengate import globs
from greengate.detect import patterns
from greengate.detect.folder import Argv, Folder
from greengate.model import Check

PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile")
_NOT_CODE = frozenset({"test", "tests", "docs", "doc", "examples", "scripts", "benchmarks", "build", "tools"})
_NOT_MODULES = frozenset({"setup.py", "noxfile.py", "conftest.py"})


def packages(folder: Folder, excluded: Sequence[str] = ()) -> Argv:
    """The importable code. `.` would take in loose scripts, and two of one name stop mypy.

    `excluded` holds mypy's own regular expressions, which it does not apply to a named target.
    """
    files = folder.find("*.py", "*.pyi")
    for pattern in filter(None, map(patterns.regex, filter(None, map(str.strip, excluded)))):
        files = [name for name in files if not pattern.search(name)]
    if any(name.startswith("src/") for name in files):
        return ("src",)
    tops = {name.partition("/")[0] for name in files if name.count("/") == 1 and "/__init__.py" in name}
    modules = {name for name in files if "/" not in name} - _NOT_MODULES
    code = {name for name in modules if not name.startswith("test_")} | (tops - _NOT_CODE)
    # Folders without `__init__.py` can join in as long as no two of their modules share a name.
    names = {name.removesuffix(".py") for name in code}
    loose: dict[str, set[str]] = {}
    for name in files:
        top = name.partition("/")[0]
        if "/" in name and top not in tops | _NOT_CODE and top.isidentifier():
            loose.setdefault(top, set()).add(name.rpartition("/")[2].partition(".")[0])
    for top, held in sorted(loose.items()):
        if names.isdisjoint(held) and not folder.survey.first(folder.path(top), *PACKAGING):
            code.add(top)
            names |= held
    return tuple(sorted(code)) if code and "__init__.py" not in files else (".",)


def undeclared_tests(folder: Folder, files: list[str]) -> list[Check]:
    """With no runner named, the files tell: unittest finds only its own classes."""
    if not files:
        return []
    texts = [folder.text(name) for name in files[:5]]
    places = {globs.parent(name) for name in files}
    plain = all(
        "unittest" in text and not re.search(r"(?m)^(async )?def test|pytest", text) for text in texts
    )
    evidence = folder.path(files[0])
    if plain and len(places) == 1 and not folder.find("conftest.py"):
        place = places.pop()
        found = place == "." or folder.survey.has(folder.path(f"{place}/__init__.py"))
        options = () if found and "/" not in place else ("discover", "-s", place)
        return folder.checks("unittest", evidence, options=options)
    return folder.checks("pytest", evidence) if any(re.search("def test", text) for text in texts) else []
