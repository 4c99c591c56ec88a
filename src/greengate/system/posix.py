"""The shell and process trees on Linux and macOS."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

assert sys.platform != "win32"

_FICLONE = 0x40049409
# The group's watcher waits on our pipe, so that the group ends even when we are killed outright.
_WATCHED = (
    'exec 9<"$1" 3<&0 <&9 9<&-; shift; ( (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'
)


def in_shell(line: str) -> tuple[str, ...]:
    return "/bin/sh", "-c", line


def quote(words: Sequence[str]) -> str:
    return shlex.join(words)


def clone_file(source: Path | str, target: Path | str) -> bool:
    """Make a copy-on-write copy. False if the file system cannot."""
    if sys.platform == "darwin":
        import ctypes

        return not ctypes.CDLL(None).clonefile(os.fsencode(source), os.fsencode(target), 0)
    import fcntl

    with open(source, "rb", buffering=0) as original, open(target, "xb", buffering=0) as copy:
        try:
            fcntl.ioctl(copy, _FICLONE, original.fileno())
        except OSError:
            return False
    return True


def start_tree(
    argv: Sequence[str], cwd: Path, env: Mapping[str, str], stdin: IO[bytes] | None
) -> tuple[subprocess.Popen[bytes], Callable[[], None]]:
    passed = [stdin.fileno()] if stdin else []
    watched = [*in_shell(_WATCHED), "greengate", f"/dev/fd/{passed[0]}" if passed else os.devnull, *argv]
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        watched,
        cwd=cwd,
        env=env,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        pass_fds=passed,
        start_new_session=True,
    )
    return process, lambda: _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    strays = _descendants(process.pid) if process.returncode is None else []
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    for pid in strays:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signal.SIGKILL)


def _descendants(ancestor: int) -> list[int]:
    """Its children and theirs, which may have left its process group."""
    children: dict[int, list[int]] = {}
    for pid, parent in _parents():
        children.setdefault(parent, []).append(pid)
    found = [ancestor]
    for pid in found:
        found += children.get(pid, ())
    return found[1:]


def _parents() -> list[tuple[int, int]]:
    pairs = []
    if sys.platform == "linux":  # A container may have no `ps`.
        for name in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError, IndexError):
                fields = Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()
                pairs.append((int(name), int(fields[1])))
        return pairs
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=False)
    return [(int(pid), int(parent)) for pid, parent in map(str.split, listed.stdout.splitlines())]
