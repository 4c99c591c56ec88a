"""Installing a tree's dependencies in its `.venv`: on the user's Python, with the extras and groups that they have."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property

from greengate import globs, system
from greengate.detect.manifest import Table
from greengate.detect.packages import Installation, Machine
from greengate.detect.survey import Survey
from greengate.ecosystems.python import environment, requirements, versions
from greengate.ecosystems.python.detect import workspace_members, workspace_root
from greengate.ecosystems.python.install_advice import OPTIONS, holding, packages_by_name
from greengate.ecosystems.python.requirements import is_named, lines_in, normalised
from greengate.model import Project

Argv = tuple[str, ...]

_VENV = os.path.join("{dir}", ".venv")
_PYTHON = os.path.join(_VENV, system.SCRIPTS, "python")
_PIP = (_PYTHON, "-m", "pip", "install", "--no-input", "--no-compile", "--prefix", _VENV)
#: Each of these could send a manager to another environment or project.
_ELSEWHERE = (
    *("VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "PYTHONPATH", "PYTHONHOME"),
    *(
        "UV_PROJECT",
        "UV_WORKING_DIR",
        "UV_PYTHON",
        "UV_SYSTEM_PYTHON",
        "UV_NO_SYNC",
        "UV_LOCKED",
        "UV_FROZEN",
    ),
    *("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON", "PDM_PYTHON", "PDM_PROJECT", "PDM_IN_VENV"),
)
_IN_THE_PROJECT = {
    "POETRY_VIRTUALENVS_CREATE": "true",
    "POETRY_VIRTUALENVS_IN_PROJECT": "true",
    "PDM_USE_VENV": "true",
    "PDM_VENV_IN_PROJECT": "true",
    "PDM_CHECK_UPDATE": "false",
    "PIP_USER": "false",
    "PIP_DISABLE_PIP_VERSION_CHECK": "true",
}
_FOR_CHECKS = ("dev", "test", "tests", "testing", "typing")
_PLUGIN = r"pytest-.+|types-.+|.+-stubs"
_LOCAL_PATH = (
    r"""(?m)(?:\b(?:path|directory|url|registry) ?= ?["']|^(?:-f |--find-links[ =])|^(?=\.\.?/|\w+/)|file:)"""
    r"([\w./+-]++)"
)
_MANAGERS = ("uv", "poetry", "pdm", "setuptools", "hatch", "flit", "maturin", "scikit-build")


def installation(survey: Survey, project: Project, machine: Machine) -> Installation | None:
    manager, root = project.package_manager or "pip", workspace_root(survey, project.dir)
    plan = _Plan(survey, root, machine)
    commands = {"uv": plan.uv, "poetry": plan.poetry, "pdm": plan.pdm}.get(manager, plan.pip)()
    # Pipenv and conda install from files that none of these reads.
    if not commands or manager == "pipenv" or survey.first(root, *requirements.CONDA_FILES):
        return None
    shown = {"uv": ("uv", "sync"), "poetry": ("poetry", "install"), "pdm": ("pdm", "install")}
    files = [path for folder in plan.folders for path in requirements.files_of(survey, folder)]
    own = survey.within(root, "uv.lock", "poetry.lock", "pdm.lock", "uv.toml", "pdm.toml", ".python-version")
    return Installation(
        root,
        shown.get(manager, ("pip", "install")),
        (*commands, *plan.undeclared_tools(manager)),
        inputs=(
            *(path for path in files if not path.endswith("pyproject.toml")),
            *own,
            *_local(survey, files + own),
        ),
        members=tuple(plan.folders),
        identity=[_identity(survey, folder) for folder in plan.folders],
        settings=("uv.toml", "poetry.toml", "pdm.toml", ".python-version"),
        variables={"UV_PROJECT_ENVIRONMENT": _VENV, "VIRTUAL_ENV": None},
        install_variables={**dict.fromkeys(_ELSEWHERE), **_IN_THE_PROJECT},
    )


def _identity(survey: Survey, folder: str) -> object:
    """What an editable install records: the packaging settings, and where the packages lie."""
    manifest = survey.manifest(folder, "pyproject.toml").lenient()
    tables = [manifest.get(key) for key in ("project", "build-system", "dependency-groups")]
    tops = (globs.relative(path, folder) for path in survey.under(folder, "__init__.py"))
    return (
        tables,
        [*map(manifest.table("tool").get, _MANAGERS)],
        [path for path in tops if re.fullmatch(r"(?:src/)?\w+/[^/]+", path)],
    )


def _local(survey: Survey, files: Sequence[str]) -> Iterator[str]:
    """The archives and folders of the tree that are installed as copies."""
    for file in files:
        lines = (
            line
            for line in survey.text(file).split("\n")
            if not re.search(r"editable|virtual|^-e |develop", line)
        )
        for name in sorted({*re.findall(_LOCAL_PATH, "\n".join(lines))}):
            if (path := globs.join(globs.parent(file), name)) != globs.parent(file) and survey.exists(path):
                yield path


class _Plan:
    def __init__(self, survey: Survey, root: str, machine: Machine) -> None:
        self._survey, self._root, self._machine = survey, root, machine
        self.folders = list(dict.fromkeys([root, *workspace_members(survey, root)]))
        self._manifest = survey.manifest(root, "pyproject.toml").lenient()
        self._asked = versions.wanted(machine.candidate, root)
        self._python, search_path = environment.users_python(machine.root, root, machine.variables)
        self._present = versions.packages_on(search_path)
        # A Python on PATH is the project's only if it has the project's packages.
        is_own = "VIRTUAL_ENV" in machine.variables or (
            self._asked.required and self._asked.required <= {*self._present}
        )
        if not is_own:
            self._python, self._present = None, {}

    def uv(self) -> list[Argv]:
        frozen = ["--frozen"] if self._survey.first(self._root, "uv.lock") else []
        whole = ["--all-packages"] if len(self.folders) > 1 else []
        python = ["--python", self._python] if self._python else []
        return [("uv", "sync", *frozen, *whole, *python, *self._options("uv"))]

    def poetry(self) -> list[Argv]:
        return [
            *self._empty_environment(),
            ("poetry", "install", "--no-interaction", *self._options("poetry")),
        ]

    def pdm(self) -> list[Argv]:
        verb = "sync" if self._survey.first(self._root, "pdm.lock") else "install"
        return [*self._empty_environment(), ("pdm", verb, *self._options("pdm"))]

    def pip(self) -> list[Argv]:
        survey, manifest = self._survey, self._manifest
        extras, groups = self._chosen
        lists = [word for path in self._lists() for word in ("-r", globs.relative(path, self._root))]
        named = [
            line for name in {*groups, "dev"} for line in _lines_of(manifest.table("dependency-groups"), name)
        ]
        if survey.first(self._root, "setup.py") or "build-system" in manifest:
            named = [*sorted(named), "-e", f".[{','.join(extras)}]" if extras else "."]
        else:
            named += manifest.table("project").texts("dependencies")
            optional = manifest.table("project", "optional-dependencies")
            named = sorted([*named, *(line for name in extras for line in optional.texts(name))])
        # pip takes no editable install beside a list that has hashes.
        installs = [(*_PIP, *words) for words in (lists, named) if words]
        python = self._python or system.which("python3", self._machine.variables["PATH"]) or sys.executable
        return [(str(python), "-m", "venv", _VENV), *installs] if installs else []

    def undeclared_tools(self, manager: str) -> list[Argv]:
        """The tools and plugins that the user installed by hand, and pytest, which cannot run from elsewhere."""
        own = versions.wanted(self._survey, self._root)
        programs = self._machine.programs - {*own.locked, *own.declared}
        declared = {*own.locked, *own.declared, *self._asked.locked, *self._asked.declared}
        wanted = [
            f"{name}=={min(found)}"
            for name, found in sorted(self._present.items())
            if name in programs or (re.fullmatch(_PLUGIN, name) and name not in declared)
        ]
        wanted += {"pytest"} & programs - {*self._present}
        if not wanted or manager == "uv":
            return [("uv", "pip", "install", "--python", _VENV, *wanted)] if wanted else []
        return [(_PYTHON, "-m", "ensurepip"), (*_PIP, *wanted)]

    def _empty_environment(self) -> list[Argv]:
        """Both managers take up a `.venv` that is there, and otherwise choose a Python themselves."""
        return [(self._python, "-m", "venv", "--without-pip", _VENV)] if self._python else []

    def _options(self, manager: str) -> list[str]:
        return [
            word
            for option, names in zip(OPTIONS[manager], self._chosen, strict=True)
            for name in names
            for word in (option, name)
        ]

    @cached_property
    def _chosen(self) -> tuple[list[str], list[str]]:
        """The extras and the groups."""
        ours, theirs = (
            _extras_and_groups(each, self.folders) for each in (self._survey, self._machine.candidate)
        )
        missing = set(self._machine.programs - self._asked.required)
        groups = self._choose(ours[1], theirs[1], missing)
        return self._choose(ours[0], theirs[0], missing), groups

    def _choose(
        self, lists: Mapping[str, set[str]], candidates: Mapping[str, set[str]], missing: set[str]
    ) -> list[str]:
        """Those that the user has, or else the usual ones; and those that hold the programs in `missing`."""

        def is_installed(packages: Set[str]) -> bool:
            return bool(packages) and packages <= {*self._present}

        chosen = [
            name
            for name, packages in lists.items()
            if (
                is_installed(candidates.get(name, packages)) or is_installed(packages)
                if self._present
                else name in _FOR_CHECKS
            )
        ]
        missing.difference_update(*(lists[name] for name in chosen))
        return sorted([*chosen, *holding(lists, missing)])

    def _lists(self) -> list[str]:
        """Lists for other versions of a package would conflict, so one counts only if the user has its versions."""

        def packages(survey: Survey) -> dict[str, set[str]]:
            found = {}
            for path in filter(requirements.is_list, requirements.files_of(survey, self._root)):
                if re.search(r"requirements.*\.txt$", path) and not re.search(
                    r"constraints|doc", globs.relative(path, self._root)
                ):
                    lines = [
                        line
                        for each in requirements.with_included(survey, [path])
                        if "constraints" not in each
                        for line in lines_in(survey, each)
                    ]
                    found[path] = {
                        self._name_if_installed(line) for line in lines if is_named(line) and ";" not in line
                    }
            return found

        lists = packages(self._survey)
        usual = (
            path for path in lists if path.endswith("requirements.txt") and "-" not in path.rpartition("/")[2]
        )
        chosen = [*usual, *(self._choose(lists, packages(self._machine.candidate), set()))]
        names = {path: {name.partition(" ")[0] for name in each} for path, each in lists.items()}
        missing = set(self._machine.programs).difference(*(names[path] for path in chosen))
        if not self._present:
            chosen += (
                path
                for path in lists
                if re.search(rf"\b(?:base|common|{'|'.join(_FOR_CHECKS)})(?:\.txt|-requirements)", path)
            )
            missing.difference_update(*(names[path] for path in chosen))
        return sorted({*chosen, *holding(names, missing)} or lists)

    def _name_if_installed(self, line: str) -> str:
        """A requirement's name, with its range after it if another version is installed."""
        name = normalised(line)
        asked = versions.range_of(line)
        return (
            name
            if all(versions.allows(asked, each) for each in self._present.get(name, ()))
            else f"{name} {asked}"
        )


def _extras_and_groups(
    survey: Survey, folders: Sequence[str]
) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    extras: dict[str, set[str]] = {}
    groups: dict[str, set[str]] = {}
    for manifest in (survey.manifest(folder, "pyproject.toml").lenient() for folder in folders):
        poetry = manifest.table("tool", "poetry")
        for table in (manifest.table("project", "optional-dependencies"), poetry.table("extras")):
            extras |= packages_by_name(table)
        for table in (manifest.table("dependency-groups"), manifest.table("tool", "pdm", "dev-dependencies")):
            groups |= packages_by_name(table)
        for name in poetry.table("group"):
            groups.setdefault(name, set()).update(
                map(normalised, poetry.table("group", name, "dependencies"))
            )
    return extras, groups


def _lines_of(groups: Table, name: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    yield from groups.texts(name)
    for other in {each.text("include-group") for each in groups.tables(name)} - {name, *above}:
        yield from _lines_of(groups, other, (*above, name))
