"""The `.exe` files that stand for a Python package's scripts on Windows. Each holds its interpreter's path."""

from __future__ import annotations

import ntpath
import re
from collections.abc import Callable

SIZE_LIMIT = 1024 * 1024
#: pip writes a `#!` line before the script's zip. uv writes the bare path, which may be relative.
_PYTHON = rb'(#!"?)?((?:[A-Za-z]:|(?<=#!)\\|\.)\\[^\0"\r\n:]{0,400}?pythonw?\.exe)'


def interpreter_in(launcher: bytes) -> str | None:
    match = _find(launcher)
    return _path_in(match) if match else None


def relaunched(launcher: bytes, folder: str, move: Callable[[str], str]) -> bytes:
    """The launcher for its copy in `folder`, with the interpreter that `move` gives for its own."""
    match = _find(launcher)
    if not match or (new := move(_path_in(match))) == _path_in(match):
        return launcher
    if match[1]:
        end = match.end() + match[1].endswith(b'"')
        return b'%b#!"%b"%b' % (launcher[: match.start()], new.encode(), launcher[end:])
    # uv records the path's length too, so a relative path is padded to it.
    relative = ntpath.relpath(new, folder).encode()
    room = len(match[2]) - len(relative)
    if room < 2:
        return launcher
    padded = b".\\" * (room // 2) + b"\\" * (room % 2) + relative
    return launcher[: match.start()] + padded + launcher[match.end() :]


def _path_in(match: re.Match[bytes]) -> str:
    return match[2].decode(errors="surrogateescape")


def _find(launcher: bytes) -> re.Match[bytes] | None:
    is_launcher = launcher.startswith(b"MZ") and b"__main__.py" in launcher
    return re.search(_PYTHON, launcher) if is_launcher else None
