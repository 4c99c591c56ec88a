"""A Python project's virtual environment, and the editable installs that lead from it to the work tree."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from greengate import globs, process, system
from greengate.detect import leaks
from greengate.detect.ecosystem import Environment, Workdir
from greengate.ecosystems.python import managers
from greengate.system import launchers
from greengate.text import decode

INSTALLED = (".venv", "venv", "env", "__pypackages__")
CACHES = (
    *("__pycache__", "*.py[co]", ".*_cache", ".tox", ".nox", ".hypothesis", ".coverage", ".coverage.*"),
    *("htmlcov", "coverage.xml", ".eggs", ".pytype", ".benchmarks", ".ipynb_checkpoints", ".pdm-build"),
)
STAMPS = (
    "_version.py",
    "version.py",
    "__version__.py",
    "*.egg-info",
    ".python-version",
    ".pdm-python",
    "local_settings.py",
)
MIRROR_ENV: Mapping[str, str] = {"UV_NO_SYNC": "1"}

#: How Python, mypy, pylint and pyright say that a whole package is not there.
_NO_MODULE = r"""(?:module named|Unable to import) ['"](\w+)['"]|Import "(\w+)" could not be resolved"""
_SEARCH_PATH = "import sys; print(sys.prefix, *sys.path[1:], sep='\\n')"
_BASE_AND_SEARCH_PATH = _SEARCH_PATH.replace("sys.prefix", "sys._base_executable")


def environment(root: Path, dir: str, variables: Mapping[str, str]) -> Environment:
    places = (
        place for folder in globs.ancestors(dir) for place in managers.candidates(root / folder, variables)
    )
    prefix = next(filter(_is_environment, places), None)
    settings = leaks.variables_marker(variables, ("PYTHONPATH", "PYTHONWARNINGS", "PYTHONOPTIMIZE"), root)
    if prefix is None:
        # What is on PATH serves; each tool's own identity then covers the packages beside it.
        return Environment(marker=settings, interpreter=_activated(variables))
    paths = (Path(line) for site in sites(prefix) for line in _path_lines(site))
    return Environment(
        bins=(prefix / system.SCRIPTS,),
        variables={"VIRTUAL_ENV": str(prefix)},
        interpreter=system.which("python", str(prefix / system.SCRIPTS)),
        marker=f"{settings}\n{installed_packages(prefix)}",
        volatile=any(not path.is_relative_to(root) and not path.is_relative_to(prefix) for path in paths),
    )


def installed_packages(prefix: Path) -> str:
    """The names and versions in an environment, and enough of each to show a reinstall."""
    receipts = (path for site in sites(prefix) for path in sorted(site.glob("*.dist-info/RECORD")))
    return " ".join(
        f"{path.parent.parent.parent.name}/{path.parent.name}:{path.stat().st_size}" for path in receipts
    )


def identify(program: Path, _root: Path) -> object:
    """An installed script is the same for as long as the packages beside it are."""
    python = interpreter_of(program.resolve())
    return python and (program.name, installed_packages(python.parent.parent))


def interpreter_of(program: Path) -> Path | None:
    """The Python that an installed script starts."""
    try:
        with open(program, "rb") as script:
            first, second = script.readline(1024), script.readline(1024)
            launcher = first + second + script.read(launchers.SIZE_LIMIT) if program.suffix == ".exe" else b""
    except OSError:
        return None
    if started := launchers.interpreter_in(launcher):
        return Path(os.path.normpath(program.parent / started))
    if first.startswith(b"#!/bin/sh") and second.startswith(b"'''exec' "):  # A path too long or odd for `#!`.
        return program.resolve().with_name("python")
    named = Path(system.decode_output(first[2:].split(b" -")[0].strip()))
    return named if first.startswith(b"#!") and named.name.startswith(("python", "pypy")) else None


def missing_package(workdir: Workdir, message: str) -> str | None:
    named = re.search(_NO_MODULE, message)
    module = named and next(filter(None, named.groups()))
    if not module:
        return None
    from greengate.ecosystems.python import requirements

    declares = globs.named(requirements.FILES)
    for path in workdir.files.paths:
        if declares(path) and globs.is_under(workdir.dir, globs.parent(path)):
            with suppress(ValueError):
                lines = requirements.requirements(path, decode(workdir.files.read(path) or b"")) or ()
                if requirements.normalised(module) in map(requirements.normalised, lines):
                    return module
    return None


def outside(workdir: Workdir, work_root: Path) -> tuple[Path, ...]:
    found = []
    for python in _interpreters(workdir):
        prefix, *_ = _ask(python, workdir) or [workdir.root]
        # The system's own prefix is too large to copy; the audit then refuses the base.
        if prefix.is_relative_to(workdir.root) or prefix == Path("/usr"):
            continue
        if prefix.is_relative_to(work_root) or any(
            _editable_naming(site, work_root) for site in sites(prefix)
        ):
            found.append(prefix)
    return tuple(dict.fromkeys(found))


def audit(workdir: Workdir, work_root: Path) -> str | None:
    for python in _interpreters(workdir):
        answer = _ask(python, workdir)
        if not answer:
            return f"{python.name} does not start in the copy"
        for entry in answer[1:]:
            if leaks.leads_into(entry, work_root, workdir.root):
                return f"{entry} is on the import path of {python}"
            if hook := _editable_naming(entry, work_root, apart_from=workdir.root):
                return f"the editable install {hook} leads to the work tree"
    return None


def search_path(workdir: Workdir) -> list[Path]:
    """Where a check finds the project's packages: in its environment, or else beside its own program."""
    pythons = _interpreters(workdir)
    python = pythons[-1:] if "VIRTUAL_ENV" in workdir.variables else pythons[:1]
    return _ask(python[0], workdir)[1:] if python else []


def users_python(root: Path, dir: str, variables: Mapping[str, str]) -> tuple[str | None, list[Path]]:
    """The Python that the user's environment was made from, and that environment's import path."""
    python = system.which("python", variables["PATH"]) or system.which("python3", variables["PATH"])
    folder = root / dir if (root / dir).is_dir() else root
    done = (
        process.ask([str(python), "-B", "-c", _BASE_AND_SEARCH_PATH], folder, variables) if python else None
    )
    lines = os.fsdecode(done.stdout).splitlines() if done and not done.exit_code else []
    return (os.path.realpath(lines[0]) if lines else None), [Path(line) for line in lines[1:]]


def _is_environment(prefix: Path) -> bool:
    return (prefix / "pyvenv.cfg").is_file() or (prefix / "conda-meta").is_dir()


def _activated(variables: Mapping[str, str]) -> Path | None:
    prefix = variables.get("VIRTUAL_ENV")
    return system.which("python", os.path.join(prefix, system.SCRIPTS)) if prefix else None


def sites(prefix: Path) -> list[Path]:
    return sorted(
        {
            site.resolve()
            for form in ("lib/*/site-packages", "Lib/site-packages")
            for site in prefix.glob(form)
        }
    )


def _path_lines(site: Path) -> Iterator[str]:
    for path in site.glob("*.pth"):
        with suppress(OSError):
            yield from filter(os.path.isabs, system.decode_output(path.read_bytes()).splitlines())


def _editable_naming(site: Path, root: Path, apart_from: Path | None = None) -> str | None:
    """A path file or import hook in this folder that names the root, and not just a checkout nested in it."""
    nested = {apart_from: Path("-")} if apart_from and apart_from.is_relative_to(root) else {}
    for form in ("*.pth", "*.egg-link", "*editable*.py"):
        for path in site.glob(form):
            with suppress(OSError):
                if leaks.names(leaks.retarget(os.fsdecode(path.read_bytes()), nested), root):
                    return path.name
    return None


def _interpreters(workdir: Workdir) -> list[Path]:
    """The one that starts the tool, and the one that the tool or a test would find."""
    path = workdir.variables.get("PATH", "")
    found = (interpreter_of(workdir.program), system.which("python", path) or system.which("python3", path))
    return list(dict.fromkeys(filter(None, found)))


def _ask(python: Path, workdir: Workdir) -> list[Path]:
    """An interpreter's prefix and then its import path; nothing if it does not start."""
    if python not in workdir.answers:
        asked = [str(python), "-B", "-c", _SEARCH_PATH]
        done = process.ask(asked, workdir.root / workdir.dir, workdir.variables)
        lines = os.fsdecode(done.stdout).splitlines() if done and not done.exit_code else ()
        workdir.answers[python] = [Path(line) for line in lines if os.path.isabs(line)]
    return workdir.answers[python]
