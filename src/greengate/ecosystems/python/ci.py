"""What `greengate init --ci` writes."""

import re
from collections.abc import Collection, Iterator

from greengate.detect.ci_setup import CiSetUp, has
from greengate.model import Profile, Project

_LOCKFILES = ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock")
_MANAGERS = "/tmp/managers"


def _prepare(project: Project) -> Iterator[str]:
    if project.package_manager != "pip":
        yield f"python3 -m venv {_MANAGERS}"
        yield f"{_MANAGERS}/bin/pip install {project.package_manager}"


def _install(project: Project, profile: Profile, _paths: Collection[str]) -> Iterator[str]:
    install = project.commands.get("install", "")
    if project.package_manager != "pip":
        yield f"{_MANAGERS}/bin/{install}"
        return
    yield "python3 -m venv .venv"
    if "--group" in install:  # It needs pip 25.1.
        yield ".venv/bin/python -m pip install --upgrade pip"
    if install:
        yield f".venv/bin/{install}"
    own = (c for c in profile.checks if c.tool and (c.ecosystem, c.dir) == ("python", project.dir))
    # A project may configure a tool and list it nowhere.
    if programs := sorted({check.argv[0] for check in own if re.fullmatch(r"(?!python)\w+", check.argv[0])}):
        yield f".venv/bin/pip install {' '.join(programs)}"


SET_UP = CiSetUp(
    version="3.12",
    version_pattern=r"\d+\.\d+",
    github=("actions/setup-python@v5", "{}"),
    azure="UsePythonVersion@0",
    prepare=_prepare,
    install=_install,
    installs_alone=lambda project, paths: (
        project.package_manager == "pip" or has(project, paths, *_LOCKFILES)
    ),
)
