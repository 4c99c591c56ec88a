"""Python, under any manager. A tool is found by its settings, else by being depended on or run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from greengate import globs
from greengate.detect.ecosystem import Ecosystem, Found
from greengate.detect.folder import Argv, Folder, reaches
from greengate.detect.manifest import Table
from greengate.detect.survey import Survey, remembered
from greengate.ecosystems.python import environment, requirements
from greengate.ecosystems.python.layout import PACKAGING, packages, undeclared_tests
from greengate.model import Check, Kind, Project
from greengate.values import replace

#: These make a project only of a folder that lies in none.
_HINTS = (
    *("requirements*.txt", "manage.py", "tox.ini", "noxfile.py", "pytest.ini"),
    *("ruff.toml", ".ruff.toml", "mypy.ini", ".mypy.ini", ".flake8", "pyrightconfig.json"),
)
#: Each tool's own files, and its section in setup.cfg or tox.ini. All may also be in pyproject.toml.
_SETTINGS = {
    "ruff": (("ruff.toml", ".ruff.toml"), ()),
    "mypy": (("mypy.ini", ".mypy.ini"), ("mypy",)),
    "pyright": (("pyrightconfig.json",), ()),
    "ty": (("ty.toml",), ()),
    "pyrefly": (("pyrefly.toml",), ()),
    "flake8": ((".flake8",), ("flake8",)),
    "pylint": ((".pylintrc", "pylintrc", "pylintrc.toml", ".pylintrc.toml"), ()),
    "isort": ((".isort.cfg",), ("isort", "tool:isort")),
    "pytest": (("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"), ("pytest", "tool:pytest")),
}
LOCKFILES = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"}
_FRAMEWORKS = (
    "Django",
    "Flask",
    "FastAPI",
    "Starlette",
    "SQLAlchemy",
    "Pydantic",
    "Celery",
    "NumPy",
    "pandas",
)


def detect(survey: Survey, dir: str) -> Found | None:
    if not _is_project(survey, dir):
        return None
    folder = Folder(survey, dir)
    required = _required(survey, dir)
    checks = tuple(_Tools(folder).checks())
    if not checks and not folder.first(*PACKAGING, "requirements*.txt"):
        return None
    pyproject, manager = folder.load("pyproject.toml"), _manager(survey, dir)
    version = pyproject.table("project").text("requires-python")
    version = version or pyproject.lenient().table("tool", "poetry", "dependencies").text("python")
    version = version or folder.text(".python-version").strip().partition("\n")[0]
    project = Project(
        dir,
        "python",
        manager,
        name=_name(survey, dir),
        depends_on=tuple(_siblings(survey, dir, required)),
        commands=_commands(folder, manager, checks),
        facts={
            "stack": ("Python", *(name for name in _FRAMEWORKS if name.lower() in required)),
            "conventions": ("src layout",) if survey.is_folder(folder.path("src")) else (),
        },
        runtimes={"python": version} if version else {},
        dependency_files=tuple(requirements.files_of(survey, dir)),
    )
    return Found(project, checks)


@remembered
def _is_project(survey: Survey, dir: str) -> bool:
    if not survey.find(dir, "*.py", "*.pyi", "*.ipynb"):
        return dir == "." and survey.has("pyproject.toml")
    if survey.first(dir, *PACKAGING) or (dir == "." and survey.first(dir, *_HINTS)):
        # Inside a package, setup.py is a module like any other.
        return not survey.first(dir, "__init__.py") or bool(dir == "." or survey.first(dir, "pyproject.toml"))
    if dir == ".":
        # With no manifest, the root stands for the files that no project below it holds.
        owned = set(survey.folders_with(*PACKAGING, *_HINTS)) - {"docs", "doc", "test", "tests"}
        return any(owned.isdisjoint(globs.ancestors(path)) for path in survey.find(".", "*.py"))
    inside = survey.nearest(globs.parent(dir), *PACKAGING, *_HINTS)
    return not inside and dir.rpartition("/")[2] not in ("docs", "doc", "test", "tests")


def _name(survey: Survey, dir: str) -> str | None:
    pyproject = survey.manifest(dir, "pyproject.toml")
    return pyproject.table("project").text("name") or pyproject.table("tool", "poetry").text("name") or None


@remembered
def _required(survey: Survey, dir: str) -> Mapping[str, str]:
    """The file that declares each dependency. A compiled list's indirect ones are left out."""
    paths = survey.within(dir, *requirements.FILES)
    paths += survey.within(globs.join(dir, "requirements"), "*.in", "*.txt")
    found: dict[str, str] = {}
    for path in paths:
        text = survey.text(path)
        if path.endswith(".txt") and "# via" in text:
            blocks = re.split(r"\n(?=\w)", text)
            text = "\n".join(block for block in blocks if re.search(r"-r |\(pyproject|\(setup", block))
        # Whoever reads the file's settings says that it is broken.
        with suppress(ValueError):
            for line in requirements.requirements(path, text) or ():
                found.setdefault(requirements.normalised(line), path)
    return found


@remembered
def _for_development(survey: Survey, dir: str) -> Mapping[str, str]:
    """A product that formats code depends on black, and need not be formatted by it."""
    manifest = survey.manifest(dir, "pyproject.toml")
    product = set(map(requirements.normalised, requirements.of_product(manifest)))
    product -= {"pytest", *map(requirements.normalised, requirements.for_development(manifest))}
    required = _required(survey, dir)
    # A frozen list has isort because pylint does.
    product |= {"isort"} if "pylint" in required else set()
    return {name: path for name, path in required.items() if name not in product}


@remembered
def workspace_members(survey: Survey, root: str) -> Mapping[str, str]:
    """The name of each member of a uv workspace, by its folder."""
    from greengate.detect import workspaces

    workspace = survey.manifest(root, "pyproject.toml").table("tool", "uv", "workspace")
    patterns = [*workspace.texts("members"), *(f"!{each}" for each in workspace.texts("exclude"))]
    folders = [root, *workspaces.members(survey, root, "pyproject.toml", patterns)] if patterns else []
    return {each: requirements.normalised(_name(survey, each) or "") for each in folders}


def workspace_root(survey: Survey, dir: str) -> str:
    return next((above for above in globs.ancestors(dir)[1:] if dir in workspace_members(survey, above)), dir)


def _siblings(survey: Survey, dir: str, required: Mapping[str, str]) -> Iterator[str]:
    yield from (
        member
        for member, name in workspace_members(survey, workspace_root(survey, dir)).items()
        if name in required
    )
    texts = " ".join(survey.text(path) for path in set(required.values()))
    for path in sorted(set(re.findall(r"""(?:\bpath ?= ?["']|-e )(\.\.?/[\w./-]++)""", texts))):
        if survey.first(globs.join(dir, path), *PACKAGING):
            yield globs.join(dir, path)


def _manager(survey: Survey, dir: str) -> str:
    root = workspace_root(survey, dir)
    if lockfile := survey.first(root, *LOCKFILES):
        return LOCKFILES[lockfile.rpartition("/")[2]]
    tool = survey.manifest(root, "pyproject.toml").table("tool")
    signs = {
        "poetry": "poetry" in tool,
        "pipenv": survey.first(root, "Pipfile"),
        "hatch": survey.first(root, "hatch.toml") or "envs" in tool.table("hatch"),
        "uv": "uv" in tool,
        "pdm": {"scripts", "dev-dependencies"} & set(tool.table("pdm")),
    }
    return next((manager for manager, sign in signs.items() if sign), "pip")


def _commands(folder: Folder, manager: str, checks: tuple[Check, ...]) -> dict[str, str]:
    from greengate.ecosystems.python.install_advice import ADD, install_command

    install = install_command(folder, manager, {check.argv[0] for check in checks if check.tool})
    commands = {"install": install} if install else {}
    if manager in ADD:
        commands["add"] = ADD[manager]
    if manager in LOCKFILES.values():
        commands["lock"] = f"{manager} lock"
    runner = "" if manager == "pip" else f"{manager} run "
    one = {"pytest": "pytest <file>::<name>", "unittest": "python -m unittest <module>.<class>.<name>"}
    if tested := next((check.tool for check in checks if check.tool in one), None):
        commands["test one"] = runner + one[tested]
    return commands


class _Tools:
    def __init__(self, folder: Folder):
        self.folder = folder
        self.survey = folder.survey
        self.required = _for_development(self.survey, folder.dir)
        self.nested = (
            folder.dir != "."
            and _is_project(self.survey, ".")
            and self.survey.first(".", *PACKAGING, *_HINTS)
        )

    def checks(self) -> Iterator[Check]:
        yield from self.type_checkers()
        yield from self.linters()
        yield from self.tests()

    def settings(self, name: str) -> tuple[str | None, Table]:
        """The file that configures a tool, and its settings there."""
        files, sections = _SETTINGS.get(name, ((), ()))
        if path := self.folder.first(*files):
            if path.endswith(".toml"):
                return path, self.survey.load(path)
            return path, self.survey.load(path).table(name) if name == "mypy" else Table()
        if name in (tool := self.folder.load("pyproject.toml").table("tool")):
            return self.folder.path("pyproject.toml"), tool.table(name)
        for file, section in ((file, each) for file in ("setup.cfg", "tox.ini") for each in sections):
            if section in self.folder.load(file):
                return self.folder.path(file), self.folder.load(file).table(section)
        return None, Table()

    def run(self, tool: str) -> str | None:
        return self.folder.runs(tool) or (None if self.nested else self.folder.runs_from_above(tool))

    def evidence(self, name: str, *, superseded: object = False) -> str | None:
        """Settings are often left behind by a move to another tool, and then show nothing alone."""
        in_use = self.required.get(name) or self.run(name)
        return (self.settings(name)[0] or in_use) if in_use or not superseded else None

    def in_use(self, *names: str) -> bool:
        return any(self.required.get(name) or self.run(name) for name in names)

    def type_checkers(self) -> Iterator[Check]:
        from greengate.detect.coverage import stem

        def others(name: str) -> bool:
            return self.in_use(*({"mypy", "pyright", "basedpyright", "ty", "pyrefly"} - {name}))

        chosen = bool({"files", "packages", "modules"} & set(self.settings("mypy")[1]))
        mypy = self.folder.checks(
            "mypy",
            self.evidence("mypy"),
            targets=()
            if chosen
            else packages(self.folder, self.settings("mypy")[1].lenient().texts("exclude")),
            revise=_without_targets if chosen else lambda argv: argv,
        )
        listed = ",".join(self.settings("mypy")[1].lenient().texts("files")).replace(",", " ").split()
        places = tuple(stem(self.folder.dir, each) for each in listed)
        yield from (replace(check, limited_to=places) for check in mypy)
        based = self.evidence("basedpyright")
        yield from self.folder.checks("basedpyright", based)
        # An editor reads pyright's settings, so beside another checker they are no sign of a gate.
        yield from self.folder.checks(
            "pyright", self.evidence("pyright", superseded=based or others("pyright"))
        )
        for name in ("ty", "pyrefly"):
            yield from self.folder.checks(name, self.evidence(name, superseded=others(name)))

    def linters(self) -> Iterator[Check]:
        path, ruff = self.settings("ruff")
        inherited = (
            self.survey.nearest(self.folder.dir, "ruff.toml", ".ruff.toml") if not self.nested else None
        )
        alone = not {"include", "extend-include", "extend"} & set(ruff)
        formats = self.run("ruff-format")
        also = self.other_sources(ruff)
        linted = path or inherited or self.required.get("ruff")
        # Declared and run only as a formatter, with no rules chosen: it is not the project's linter.
        only_formats = (
            formats and not self.run("ruff") and not {"lint", "select", "extend-select"} & set(ruff)
        )
        lints = self.folder.checks(
            "ruff", None if only_formats else linted or self.run("ruff"), per_file=alone
        )
        yield from (replace(check, includes=also) for check in lints)
        black = self.evidence("black", superseded=formats or "format" in ruff)
        if formats and not self.run("black"):
            black = None
        formats = formats or (path if "format" in ruff and not black else None)
        for check in self.folder.checks("ruff-format", formats, per_file=alone):
            yield replace(check, includes=also)
        yield from self.folder.checks("black", black, per_file=True)
        yield from self.folder.checks("isort", self.evidence("isort", superseded=linted), per_file=True)

        def beside_ruff(name: str) -> str | None:
            """Where ruff has settings, another linter that has none and that nothing runs is no gate."""
            idle = (path or inherited) and not (self.settings(name)[0] or self.run(name))
            return None if idle else self.evidence(name, superseded=linted)

        yield from self.folder.checks(
            "flake8", beside_ruff("flake8"), targets=self.own_files(), per_file=True
        )
        yield from self.folder.checks("pylint", beside_ruff("pylint"), targets=packages(self.folder))

    def other_sources(self, ruff: Table) -> tuple[str, ...]:
        """The files of no Python name that ruff is told to read."""
        from greengate.detect.patterns import selecting

        patterns = [each for key in ("include", "extend-include") for each in ruff.lenient().texts(key)]
        others = tuple(each for each in patterns if not each.endswith((".py", ".pyi", ".ipynb")))
        names = filter(selecting(others), self.folder.find("*")) if others else ()
        return tuple(self.folder.path(name) for name in names if not name.endswith(".py"))

    def own_files(self) -> Argv | None:
        """flake8 reads no .gitignore, and goes into a virtual environment unless told not to."""
        path = self.settings("flake8")[0]
        if "exclude" in self.survey.text(path):
            return None
        tops = {name.partition("/")[0] for name in self.folder.find("*.py") if not name.startswith(".")}
        return tuple(sorted(tops)) or None

    def tests(self) -> Iterator[Check]:
        folder = self.folder
        others = {globs.parent(path) for path in folder.find(*PACKAGING)} - {"."}
        files = [
            name
            for name in folder.find("test_*.py", "*_test.py", "tests.py", "test.py")
            if others.isdisjoint(globs.ancestors(name))
        ]
        configured = self.settings("pytest")[0]
        plugin = next(
            (path for name, path in self.required.items() if name.partition("-")[0] == "pytest"), None
        )
        wanted = (
            configured
            or plugin
            or _required(self.survey, workspace_root(self.survey, folder.dir)).get("pytest")
        )
        if folder.runs("pytest") or (wanted and not folder.runs("unittest")):
            # A root with settings for its members' tests has none of its own.
            wide = configured and (not others or "testpaths" in self.survey.text(configured))
            yield from folder.checks("pytest", wanted if files or wide else None, revise=self.portable)
        elif folder.runs("unittest"):
            yield from folder.checks("unittest")
        elif files and folder.first("manage.py"):
            argv = ("python", "manage.py", "test", "--noinput")
            yield Check(
                "django-test", Kind.TEST, argv, folder.dir, folder.path("manage.py"), understood=False
            )
        # Django's tests need its settings, which only the project's own command knows.
        elif "django" not in _required(self.survey, folder.dir):
            packaged = folder.first(*PACKAGING, *_HINTS)
            usual = r"(?!docs?/|examples?/|scripts/)" if packaged else r"tests?/|[^/]*$"
            yield from undeclared_tests(folder, [name for name in files if re.match(usual, name)])

    def portable(self, argv: Argv) -> Argv:
        """Less the plugins that only CI may have. Coverage with no floor checks nothing, and leaves files."""
        unwanted = [] if any(word.startswith("--cov-fail-under") for word in argv) else ["--cov"]
        unwanted += [] if "pytest-xdist" in self.required else ["-n", "--numprocesses", "--dist"]
        valued = {"--cov", "--cov-report", "--cov-config", "-n", "--numprocesses", "--dist"}
        return tuple(
            word
            for before, word in pairwise(("", *argv))
            if not (before if before in valued and word[:1] != "-" else word).startswith(tuple(unwanted))
        )


def _without_targets(argv: Argv) -> Argv:
    """Naming a target would override the `files` in mypy's settings."""
    from greengate import tools
    from greengate.tools import commandline

    own_settings = any(word.startswith("--config-file") for word in argv)
    return argv if own_settings else commandline.with_targets(tools.find("mypy"), argv, ())


def _replaces(survey: Survey, outer: Check, inner: Check) -> bool:
    if inner.tool in ("ruff", "ruff-format"):
        # Ruff takes each file's settings from the nearest folder that has some.
        return reaches(survey, outer, inner)
    # Any other serves a member of its workspace that has no settings of its own, if it is sent there.
    tool = inner.tool or ""
    settings = _Tools(Folder(survey, outer.dir)).settings(tool)[0]
    narrowed = re.search(r"(?m)^(testpaths|files|packages|include) *=", survey.text(settings))
    if workspace_root(survey, inner.dir) != outer.dir or _Tools(Folder(survey, inner.dir)).settings(tool)[0]:
        return False
    return not narrowed and not Folder(survey, inner.dir).runs(tool) and reaches(survey, outer, inner)


ECOSYSTEM = Ecosystem(
    name="python",
    manifests=(*PACKAGING, *_HINTS),
    loose=("*.py",),
    detect=detect,
    replaces=_replaces,
    lockfiles=tuple(LOCKFILES),
    declared=requirements.declared,
    declares=requirements.FILES,
    environment=environment.environment,
    identify=environment.identify,
    installed=environment.INSTALLED,
    installed_caches=("__pycache__", ".lock"),
    holds_paths=("*.pth", "*.egg-link", "*editable*.py", "direct_url.json", "pyvenv.cfg"),
    runs_from_anywhere=True,
    caches=environment.CACHES,
    stamps=environment.STAMPS,
    mirror_env=environment.MIRROR_ENV,
    outside=environment.outside,
    audit=environment.audit,
    missing_package=environment.missing_package,
)
