"""A mirror's own copy of installed dependencies.

A link to the user's folder would not do: editable installs and workspace links in it lead to the work tree.
"""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from greengate import globs, system
from greengate.detect import leaks
from greengate.store import cache
from greengate.system import launchers

#: What tools write into, in place: a hard link would let that reach the user's copy.
_CACHES = ("__pycache__", ".cache", ".vite*", ".tmp", ".tmp-*", "*.tsbuildinfo", ".lock", "install-state.gz")
#: Files that may hold the path of the work tree or of their own environment.
_POINTERS = ("*.pth", "*.egg-link", "*editable*.py", "direct_url.json", "pyvenv.cfg")
_SCRIPT_FOLDERS = ("bin", ".bin", "Scripts")
_SCRIPT_SIZE_LIMIT = 1024 * 1024
#: Deep enough for `lib/python3.12/site-packages`.
_STAMP_DEPTH = 3
_SHEBANG_LIMIT = 127


def state_of(folder: Path, *, with_times: bool = True) -> str:
    """Changes when a package is installed in the folder, or removed."""
    seen: list[tuple[str, int]] = []
    level = [str(folder)] if folder.is_dir() else []
    for _ in range(_STAMP_DEPTH):
        entries = [
            entry for parent in level for entry in os.scandir(parent) if not globs.named(_CACHES)(entry.name)
        ]
        seen += [
            (entry.path, with_times and entry.stat(follow_symlinks=False).st_mtime_ns) for entry in entries
        ]
        level = [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
    return cache.digest(folder.lstat().st_ino, sorted(seen))


def clone(source: Path, target: Path, moves: Mapping[Path, Path], rewritten: tuple[str, ...] = ()) -> None:
    """Make `target` a copy of `source` in which each path of `moves` leads to its stand-in.

    Files whose names match `rewritten` share nothing with the originals.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink() and not any(source.resolve().is_relative_to(home) for home in moves):
        source = source.resolve()
    if source.is_symlink():
        copy_link(source, target, moves)
    elif source.is_dir():
        _clone_folder(source, target, moves, rewritten)
    else:
        shutil.copy2(source, target)


def _clone_folder(source: Path, target: Path, moves: Mapping[Path, Path], rewritten: tuple[str, ...]) -> None:
    target.mkdir()
    holds_scripts = source.name in _SCRIPT_FOLDERS
    is_cache, is_pointer = globs.named(_CACHES), globs.named(_POINTERS)
    for entry in os.scandir(source):
        if is_cache(entry.name):
            continue
        copy = os.path.join(target, entry.name)
        if system.is_link(entry):
            copy_link(Path(entry.path), Path(copy), moves)
        elif entry.is_dir():
            _clone_folder(Path(entry.path), Path(copy), moves, rewritten)
        elif rewritten and entry.is_file() and globs.named(rewritten)(entry.name):
            shutil.copy2(entry.path, copy)
        elif entry.is_file() and not (
            (holds_scripts or is_pointer(entry.name)) and _rewrite(entry, copy, moves)
        ):
            system.copy_file(entry.path, copy)


def copy_link(source: Path, target: Path, moves: Mapping[Path, Path]) -> None:
    real = Path(os.path.normpath(source.parent / os.readlink(source)))
    home = next((home for home in moves if real.is_relative_to(home)), None)
    system.link(
        os.path.relpath(moves[home] / real.relative_to(home), target.parent) if home else str(real), target
    )


def _rewrite(entry: os.DirEntry[str], copy: str, moves: Mapping[Path, Path]) -> bool:
    """Copy a text file or a launcher with its paths moved, if it has any."""
    if entry.stat().st_size > _SCRIPT_SIZE_LIMIT:
        return False
    data = Path(entry.path).read_bytes()
    if b"\0" in data:
        moved = launchers.relaunched(data, os.path.dirname(copy), lambda path: leaks.retarget(path, moves))
    else:
        moved = _moved_text(data.decode(errors="surrogateescape"), moves).encode(errors="surrogateescape")
    if moved == data:
        return False
    Path(copy).write_bytes(moved)
    shutil.copymode(entry.path, copy)
    return True


def _moved_text(text: str, moves: Mapping[Path, Path]) -> str:
    moved = leaks.retarget(text, moves)
    first, _, rest = moved.partition("\n")
    too_odd = len(first) > _SHEBANG_LIMIT or first.count(" ") > text.partition("\n")[0].count(" ")
    if moved != text and first.startswith("#!") and too_odd and "python" in first.rpartition("/")[2]:
        return f"#!/bin/sh\n'''exec' {shlex.quote(first[2:])} \"$0\" \"$@\"\n' '''\n{rest}"
    return moved
