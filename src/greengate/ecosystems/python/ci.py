"""What `greengate init --ci` writes."""

import re
from collections.abc import Iterator

from greengate import globs
from greengate.detect.ci_setup import CiSetUp, Subject, on_path, pinned_in
from greengate.values import replace

_LOCKFILES = ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock")
_MANAGERS = "/tmp/managers"
#: What adds a package to each manager's environment, and to no manifest.
_ADD = {"uv": "uv pip install", "pdm": "pip --python .venv install"}


def _installs_alone(subject: Subject) -> bool:
    return subject.project.package_manager == "pip" or subject.has(*_LOCKFILES)


def _prepare(subject: Subject, _version: str) -> Iterator[str]:
    if subject.project.package_manager != "pip":
        yield f"python3 -m venv {_MANAGERS}"
        yield f"{_MANAGERS}/bin/pip install {subject.project.package_manager}"
        yield on_path(f"{_MANAGERS}/bin")  # greengate installs the base's dependencies with it.


def _install(subject: Subject) -> Iterator[str]:
    manager, install = subject.project.package_manager, subject.project.commands.get("install", "")
    members = [
        replace(subject, project=each)
        for each in subject.profile.projects
        if (each.ecosystem, each.package_manager) == ("python", manager)
        if each != subject.project and globs.is_under(each.dir, subject.project.dir)
    ]
    members = [each for each in members if not _installs_alone(each)]
    # A project may configure a tool and list it nowhere, as where pre-commit runs it.
    programs = {name for each in (subject, *members) for name in each.programs}
    packages = sorted(name for name in programs if re.fullmatch(r"(?!python)\w+", name))
    if manager == "pip":
        yield "python3 -m venv .venv"
        if "--group" in install:  # It needs pip 25.1.
            yield ".venv/bin/python -m pip install --upgrade pip"
        if install:
            yield f".venv/bin/{install}"
        add = ".venv/bin/pip install"
    else:
        # A lock file that the job rewrote would count as part of the change.
        options = " --frozen" * subject.has("uv.lock") + " --all-packages" * bool(members)
        yield f"{_MANAGERS}/bin/{install}{options if manager == 'uv' else ''}"
        add = f"{_MANAGERS}/bin/{_ADD.get(manager or '', f'{manager} run python -m pip install')}"
    if packages:  # Those that are there already stay as they are.
        yield f"{add} {' '.join(packages)}"


SET_UP = CiSetUp(
    version="3.12",
    version_pattern=r"\d+\.\d+",
    pinned=pinned_in(".python-version", tools=("python",)),
    github="actions/setup-python@v7",
    inputs=lambda version: {"python-version": version},
    azure="UsePythonVersion@0",
    prepare=_prepare,
    install=_install,
    installs_alone=_installs_alone,
    brings=lambda _subject, _program: True,
)
