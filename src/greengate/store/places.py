"""Where greengate keeps its files. All of them are private to the user."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from greengate import system
from greengate.errors import GreengateError

#: A CI job may keep our folders inside its checkout. Not `*`: some tools, such as oxlint, apply the ignore files
#: above a mirror to each file in it, and would check none.
_IGNORE_ALL = b"/*\n"


def _place(kind: str) -> Path:
    if home := os.environ.get("GREENGATE_HOME"):
        base = Path(os.path.realpath(os.path.expanduser(home)))
        return base if kind == "config" else base / kind
    return Path(os.path.realpath(system.user_folder(kind, "greengate")))


def user_config() -> Path:
    return _place("config") / "config.toml"


def state_root() -> Path:
    return _place("state")


def cache_root() -> Path:
    return _place("cache")


def state(*parts: str) -> Path:
    """A folder under the state's, made if need be."""
    return made(state_root(), *parts)


def cache(*parts: str) -> Path:
    """A folder under the cache's, made if need be."""
    return made(cache_root(), *parts)


def made(top: Path, *parts: str) -> Path:
    folder = top.joinpath(*parts)
    if not folder.is_dir() or _is_outdated(top / ".gitignore"):
        try:
            top.mkdir(mode=0o700, parents=True, exist_ok=True)
            (top / ".gitignore").write_bytes(_IGNORE_ALL)
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(top, error) from None
    return folder


def _is_outdated(ignore_file: Path) -> bool:
    try:
        return ignore_file.stat().st_size != len(_IGNORE_ALL) and os.access(ignore_file, os.W_OK)
    except OSError:
        return False


def unwritable(folder: Path | str, error: OSError) -> GreengateError:
    return GreengateError(
        f"Cannot write in {folder}: {error.strerror or error}.",
        "Free some space or fix its permissions, or set GREENGATE_HOME to a folder that you can write in.",
    )


def folder_name(path: Path) -> str:
    """A name for what we keep about this path, which a person can recognise."""
    return f"{path.name[:40]}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"


def scratch_name(folder: Path) -> Path:
    """An unused path in the folder. Pruning removes what a killed run leaves under such a name."""
    return folder / f"tmp-{os.urandom(8).hex()}"


def write_atomically(path: Path, data: bytes, mode: int = 0o600) -> None:
    draft = scratch_name(path.parent)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
