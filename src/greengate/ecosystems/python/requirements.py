"""The dependencies that Python's many manifests declare."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.detect.manifest import Table, parse

FILES = ("pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "*requirements*.txt", "*requirements*.in")


def normalised(requirement: str) -> str:
    """The name of the package that a requirement asks for."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def requirements(path: str, text: str) -> list[str] | None:
    """Each as one line that starts with its name; None for a file that is no manifest.

    Raises ValueError for one that cannot be read.
    """
    name = path.rpartition("/")[2]
    if name == "pyproject.toml":
        return list(of_pyproject(Table(parse(text, "toml"))))
    if name == "Pipfile":
        pipfile = Table(parse(text, "toml"))
        groups = (group for group in pipfile if group not in ("scripts", "requires", "pipenv"))
        return [line for group in groups for line in _keyed(pipfile.table(group))]
    if name == "setup.cfg":
        sections = Table(parse(text, "ini"))
        lists = [sections.table("options").text(key) for key in ("install_requires", "tests_require")]
        return _lines("\n".join([*lists, *sections.table("options.extras_require").strings().values()]))
    if name == "setup.py":
        lists = re.findall(
            r"""(?:require\w{0,9}|["'](?:dev|tests?|lint)["'])\s{0,9}[=:]\s{0,9}\[((?:[^\[\]]|\[[^\[\]]*+\])*+)""",
            text,
        )
        return re.findall(r"""["'](\w[^"'\n]*+)["']""", " ".join(lists))
    return _lines(text) if "requirements" in path and name.endswith((".txt", ".in")) else None


def _lines(text: str) -> list[str]:
    lines = (re.split(r"(?:^|\s)#", line)[0].strip(" \t\\") for line in text.split("\n"))
    return [line for line in lines if line and not line.startswith("--hash")]


def _keyed(table: Table) -> Iterator[str]:
    for name in table:
        value = table.get(name)
        yield f"{name} {sorted(value.items()) if isinstance(value, dict) else value}"


def of_product(manifest: Table) -> Iterator[str]:
    """What a pyproject.toml's package needs in order to run."""
    yield from manifest.table("project").texts("dependencies")
    yield from _keyed(manifest.table("tool", "poetry", "dependencies"))


def of_pyproject(manifest: Table) -> Iterator[str]:
    yield from of_product(manifest)
    yield from for_development(manifest)


def for_development(manifest: Table) -> Iterator[str]:
    project, tool = manifest.table("project"), manifest.table("tool")
    for groups in (
        project.table("optional-dependencies"),
        manifest.table("dependency-groups"),
        tool.table("pdm", "dev-dependencies"),
    ):
        yield from (line for group in groups for line in groups.texts(group))
    for key in ("dev-dependencies", "override-dependencies", "constraint-dependencies"):
        yield from tool.table("uv").texts(key)
    yield from _keyed(tool.table("uv", "sources"))
    poetry = tool.table("poetry")
    yield from _keyed(poetry.table("dev-dependencies"))
    for group in poetry.table("group"):
        yield from _keyed(poetry.table("group", group, "dependencies"))


def declared(path: str, text: str) -> object:
    found = requirements(path, text)
    if found is None:
        return None
    spelt = (re.fullmatch(r"([\w.-]*+)(.*)", "".join(line.split())) for line in found)
    return sorted({(normalised(each[1]), each[2]) for each in spelt if each})
