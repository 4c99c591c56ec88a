"""Where each manager keeps a project's virtual environment. Asking them would be slow, and some would sync."""

from __future__ import annotations

import base64
import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from greengate import system
from greengate.detect import disk


def candidates(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    """The places where the environment of a project in this folder may be, the likeliest first."""
    if (chosen := variables.get("UV_PROJECT_ENVIRONMENT")) and (folder / "uv.lock").exists():
        yield folder / chosen
    if python := disk.text_of(folder / ".pdm-python").strip():
        yield Path(python).parent.parent
    yield from (folder / name for name in (".venv", "venv", "env", ".env"))
    if (folder / "Pipfile").exists():
        yield from _pipenv(folder, variables)
    if (folder / "pyproject.toml").exists():
        yield from _poetry(folder, variables)
        yield from _hatch(folder, variables)


def _name_for(path: Path) -> str:
    """All three name an environment by the same digest of a path."""
    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(path)).digest()).decode()[:8]


def stores(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    """The files and folders outside the project that `candidates` looks into."""
    yield from _pipenv_homes(variables)
    if (folder / "pyproject.toml").exists():
        poetry, hatch = _poetry_store(folder, variables), _hatch_store(variables)
        yield from (_poetry_settings(variables), poetry, poetry / "envs.toml", hatch, *hatch.glob("*"))


def _pipenv_homes(variables: Mapping[str, str]) -> list[Path]:
    data = Path(variables.get("XDG_DATA_HOME", "~/.local/share"))
    homes = (variables.get("WORKON_HOME"), str(data / "virtualenvs"), "~/.virtualenvs")
    return [Path(home).expanduser() for home in homes if home]


def _pipenv(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    for home in _pipenv_homes(variables):
        yield from sorted(home.glob(f"*-{_name_for(folder / 'Pipfile')}*"))


def _poetry_settings(variables: Mapping[str, str]) -> Path:
    return Path(variables.get("POETRY_CONFIG_DIR") or system.user_folder("config", "pypoetry"), "config.toml")


def _poetry_store(folder: Path, variables: Mapping[str, str]) -> Path:
    local, shared = disk.table_of(folder / "poetry.toml"), disk.table_of(_poetry_settings(variables))
    cache = variables.get("POETRY_CACHE_DIR") or local.text("cache-dir") or shared.text("cache-dir")
    home = variables.get("POETRY_VIRTUALENVS_PATH") or local.table("virtualenvs").text("path")
    home = home or shared.table("virtualenvs").text("path")
    home = (home or "{cache-dir}/virtualenvs").replace(
        "{cache-dir}", cache or system.user_folder("cache", "pypoetry")
    )
    return folder / os.path.expanduser(home)


def _poetry(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    store = _poetry_store(folder, variables)
    found = sorted(store.glob(f"*-{_name_for(Path(os.path.normcase(folder)))}-py*"), key=os.path.getmtime)
    chosen = disk.table_of(store / "envs.toml")  # `poetry env use`
    for name in chosen:
        yield from (path for path in found if path.name == f"{name}-py{chosen.table(name).text('minor')}")
    yield from reversed(found)


def _hatch_store(variables: Mapping[str, str]) -> Path:
    return Path(variables.get("HATCH_DATA_DIR") or system.user_folder("data", "hatch"), "env/virtual")


def _hatch(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    for project in _hatch_store(variables).glob(f"*/{_name_for(folder)}"):
        yield project / project.parent.name  # The default environment takes the project's name.
        yield from sorted(project.iterdir())
