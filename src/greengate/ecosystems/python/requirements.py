"""The dependencies that Python's many manifests declare."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect.manifest import Table, parse

if TYPE_CHECKING:
    from greengate.detect.survey import Survey

FILES = ("pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "*requirements*.txt", "*requirements*.in")
CONDA_FILES = ("environment*.y*ml", "conda*.y*ml")
_OTHER_LISTS = ("*constraints*.txt", *CONDA_FILES)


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


def files_of(survey: Survey, dir: str) -> list[str]:
    """Each file that declares the dependencies of the project in this folder, with those that they include."""
    found = survey.within(dir, *FILES, *_OTHER_LISTS) + survey.within(
        globs.join(dir, "requirements"), "*.in", "*.txt"
    )
    return with_included(survey, found)


def with_included(survey: Survey, paths: Sequence[str]) -> list[str]:
    found = list(paths)
    for path in found:
        names = filter(None, map(included, lines_in(survey, path) if is_list(path) else ()))
        others = dict.fromkeys(globs.join(globs.parent(path), name) for name in names)
        found += [other for other in others if survey.has(other) and other not in found]
    return found


def is_list(path: str) -> bool:
    """Whether a file that declares dependencies is in pip's format, which any name may have."""
    return not path.endswith((".toml", ".cfg", ".py", "Pipfile", ".yml", ".yaml"))


def lines_in(survey: Survey, path: str) -> list[str]:
    """What one of `files_of` asks for. A file that cannot be read stands for itself."""
    text = survey.text(path)
    try:
        if path.endswith((".yml", ".yaml")):
            conda = Table(parse(text, "yaml"))
            lines = [
                *conda.texts("dependencies"),
                *(x for each in conda.tables("dependencies") for x in each.texts("pip")),
            ]
            return [line.rpartition("::")[2] for line in lines]
        return _lines(text) if is_list(path) else requirements(path, text) or []
    except ValueError:
        return [f"-{text}"] if text else []


def included(line: str) -> str | None:
    """The file that a line of pip's takes requirements or constraints from."""
    found = re.fullmatch(r"(?:-[rc]|--requirement|--constraint)[ =]*+(\S++)", line)
    return found[1] if found else None


def is_named(line: str) -> bool:
    """False for an option, a path or a URL."""
    return re.match(r"\w[\w.-]*+(?![/\\:+])", line) is not None
