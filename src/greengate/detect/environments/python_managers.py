"""Where each manager keeps a project's virtual environment. Asking them would be slow, and some would sync."""

from __future__ import annotations

import base64
import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from greengate import system
from greengate.text import decode


def candidates(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    """The places where the environment of a project in this folder may be, the likeliest first."""
    if (chosen := variables.get("UV_PROJECT_ENVIRONMENT")) and (folder / "uv.lock").exists():
        yield folder / chosen
    with suppress(OSError):
        yield Path(decode((folder / ".pdm-python").read_bytes()).strip()).parent.parent
    yield from (folder / name for name in (".venv", "venv", "env", ".env"))
    if (folder / "Pipfile").exists():
        yield from _pipenv(folder, variables)
    if (folder / "pyproject.toml").exists():
        yield from _poetry(folder, variables)
        yield from _hatch(folder, variables)


def _name_for(path: Path) -> str:
    """All three name an environment by the same digest of a path."""
    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(path)).digest()).decode()[:8]


def _settings(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    import tomllib

    try:
        return tomllib.loads(decode(path.read_bytes()))
    except (OSError, ValueError):
        return {}


def _pipenv(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    data = Path(variables.get("XDG_DATA_HOME", "~/.local/share"))
    for home in filter(None, (variables.get("WORKON_HOME"), str(data / "virtualenvs"), "~/.virtualenvs")):
        yield from sorted(Path(home).expanduser().glob(f"*-{_name_for(folder / 'Pipfile')}*"))


def _poetry(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    user = variables.get("POETRY_CONFIG_DIR") or system.user_folder("config", "pypoetry")
    settings = _settings(Path(user, "config.toml")) | _settings(folder / "poetry.toml")
    cache = variables.get("POETRY_CACHE_DIR") or settings.get("cache-dir")
    home = variables.get("POETRY_VIRTUALENVS_PATH") or settings.get("virtualenvs", {}).get("path")
    home = (home or "{cache-dir}/virtualenvs").replace(
        "{cache-dir}", cache or system.user_folder("cache", "pypoetry")
    )
    store = folder / Path(home).expanduser()
    found = sorted(store.glob(f"*-{_name_for(Path(os.path.normcase(folder)))}-py*"), key=os.path.getmtime)
    for name, chosen in _settings(store / "envs.toml").items() if found else ():  # `poetry env use`
        yield from (path for path in found if path.name == f"{name}-py{chosen.get('minor')}")
    yield from reversed(found)


def _hatch(folder: Path, variables: Mapping[str, str]) -> Iterator[Path]:
    data = Path(variables.get("HATCH_DATA_DIR") or system.user_folder("data", "hatch"))
    for project in (data / "env/virtual").glob(f"*/{_name_for(folder)}"):
        yield project / project.parent.name  # The default environment takes the project's name.
        yield from sorted(project.iterdir())
