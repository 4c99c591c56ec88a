"""All that differs between Linux, macOS and Windows."""

from __future__ import annotations

import os
import stat
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

if sys.platform == "win32":
    from greengate.system import cmd as shell
else:
    from greengate.system import posix as shell

WINDOWS = sys.platform == "win32"
IGNORES_CASE = sys.platform in ("win32", "darwin")
#: A virtual environment's folder of programs.
SCRIPTS = "Scripts" if WINDOWS else "bin"
#: How long a list of files may grow. Linux allows 128 KiB in one argument, cmd.exe 8,191 characters in all.
COMMAND_LINE_LIMIT = 7_000 if WINDOWS else 100_000

#: The command that runs a line in this system's shell, and words as that shell reads them back.
in_shell, quote = shell.in_shell, shell.quote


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

    folders = platformdirs.PlatformDirs(application, appauthor=False, roaming=kind == "config")
    folder: str = getattr(folders, f"user_{kind}_dir")
    # These systems have no place for state, and name the one that holds the settings or the cache.
    return os.path.join(folder, "State") if kind == "state" else folder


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


def start_tree(
    argv: Sequence[str], cwd: Path, env: Mapping[str, str], stdin: IO[bytes] | None
) -> tuple[subprocess.Popen[bytes], Callable[[], None]]:
    """Start a program with no terminal. The function ends it, with all that it has started."""
    if sys.platform == "win32":
        from greengate.system import windows as native
    else:
        from greengate.system import posix as native
    return native.start_tree(argv, cwd, env, stdin)


def decode_output(data: bytes) -> str:
    """What a program wrote, read as file names are, so that a path in it is found in the tree."""
    return data.decode(errors="surrogateescape")


def folded(path: str) -> str:
    """Equal for two spellings of one path, where the usual file system ignores letter case."""
    return path.lower() if IGNORES_CASE else path


def is_link(entry: os.DirEntry[str]) -> bool:
    """A symbolic link, or one of the junctions that Node's package managers make on Windows."""
    return entry.is_symlink() or bool(
        getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) if WINDOWS else 0
    )


def is_real_folder(status: os.stat_result) -> bool:
    """Given an `lstat`: a folder, and no junction."""
    return stat.S_ISDIR(status.st_mode) and not getattr(status, "st_reparse_tag", None)


def copy_file(source: Path | str, target: Path | str) -> None:
    """Make a new file with the source's bytes, mode and times: copy-on-write, if the file system can."""
    import shutil

    if sys.platform == "win32" or not shell.clone_file(source, target):
        shutil.copyfile(source, target)
    status = os.stat(source)
    os.chmod(target, stat.S_IMODE(status.st_mode))
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def remove_file(path: Path | str) -> None:
    """Delete a file or a link. Windows refuses to delete a read-only file."""
    if WINDOWS and stat.S_ISREG(os.lstat(path).st_mode):
        os.chmod(path, stat.S_IWRITE)
    os.unlink(path)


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


def give_to_owner(path: Path, of: os.stat_result) -> None:
    """Give a file another's owner and group, if this user may. On Windows it has its folder's."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(path, of.st_uid, of.st_gid)


def remove_tree(folder: Path) -> None:
    """Delete a folder of ours, with the read-only files that git and Go leave in it."""
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in os.walk(folder):
        # A file's mode only matters on Windows.
        for path in (os.path.join(parent, name) for name in [*folders, *(files if WINDOWS else ())]):
            if not os.path.islink(path):
                with suppress(OSError):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)
