"""All that differs between Linux, macOS and Windows."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

WINDOWS = sys.platform == "win32"
#: A virtual environment's folder of programs.
SCRIPTS = "Scripts" if WINDOWS else "bin"
#: How long a list of files may grow. Linux allows 128 KiB in one argument, cmd.exe 8,191 characters in all.
COMMAND_LINE_LIMIT = 7_000 if WINDOWS else 100_000

# The group's watcher waits on our pipe, so that the group ends even when we are killed outright.
_WATCHED = (
    'exec 9<"$1" 3<&0 <&9 9<&-; shift; ( (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'
)


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def user_folder(kind: str, application: str) -> str:
    """Where an application keeps a user's `config`, `state`, `data` or `cache`."""
    if sys.platform == "linux":  # Importing platformdirs would be a sixth of a commit's wait.
        chosen = os.environ.get(f"XDG_{kind.upper()}_HOME", "").strip()
        usual = {"state": "~/.local/state", "data": "~/.local/share"}.get(kind, f"~/.{kind}")
        return os.path.join(chosen if os.path.isabs(chosen) else os.path.expanduser(usual), application)
    import platformdirs

    find = getattr(platformdirs, f"user_{kind}_dir")
    return str(find(application, appauthor=False, roaming=kind == "config"))


def which(program: str, search_path: str) -> Path | None:
    """The first such program on the path. Unlike `shutil.which` on Windows, never the current folder's."""
    endings = os.environ.get("PATHEXT", ".EXE;.CMD;.BAT").lower().split(";") if WINDOWS else []
    names = [program + ending for ending in endings if not program.lower().endswith(tuple(endings))]
    for folder in filter(None, search_path.split(os.pathsep)):
        for name in names or [program]:
            path = os.path.join(folder, name)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return Path(path)
    return None


def in_shell(line: str) -> tuple[str, ...]:
    return (
        (os.environ.get("COMSPEC", "cmd.exe"), "/d", "/s", "/c", line) if WINDOWS else ("/bin/sh", "-c", line)
    )


def quote(words: Sequence[str]) -> str:
    """Words as this system's shell reads them back."""
    return subprocess.list2cmdline(words) if WINDOWS else shlex.join(words)


def start_group(
    argv: Sequence[str], cwd: Path, env: Mapping[str, str], stdin: IO[bytes] | None
) -> subprocess.Popen[bytes]:
    """Start a program with no terminal, at the head of a process tree that `end_group` ends."""
    shared: dict[str, Any] = {"cwd": cwd, "env": env, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    if sys.platform == "win32":
        # cmd.exe does not read the quoting that Python would give its one argument.
        line = f'{quote(argv[:4])} "{argv[4]}"' if tuple(argv[:4]) == in_shell("")[:4] else quote(argv)
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(line, stdin=stdin or subprocess.DEVNULL, creationflags=flags, **shared)
    passed = [stdin.fileno()] if stdin else []
    watched = [*in_shell(_WATCHED), "greengate", f"/dev/fd/{passed[0]}" if passed else os.devnull, *argv]
    return subprocess.Popen(watched, stdin=subprocess.PIPE, pass_fds=passed, start_new_session=True, **shared)


def end_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        return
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


def is_link(entry: os.DirEntry[str]) -> bool:
    """A symbolic link, or one of the junctions that Node's package managers make on Windows."""
    return entry.is_symlink() or bool(
        getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) if WINDOWS else 0
    )


def link(target: str, path: Path) -> None:
    """Make a symbolic link; without the privilege for one, a junction or a copy."""
    try:
        os.symlink(target, path)
    except OSError:
        if sys.platform != "win32":
            raise
        import _winapi
        import shutil

        real = os.path.join(path.parent, target)
        if os.path.isfile(real):
            shutil.copy2(real, path)
        else:
            os.makedirs(real, exist_ok=True)
            _winapi.CreateJunction(real, str(path))


def remove_tree(folder: Path) -> None:
    """Delete a folder of ours, with the read-only files that git and Go leave in it."""
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in os.walk(folder):
        # A file's mode only matters on Windows, and a hard link shares it with the user's copy.
        for path in (os.path.join(parent, name) for name in [*folders, *(files if WINDOWS else ())]):
            if not os.path.islink(path):
                with suppress(OSError):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)
