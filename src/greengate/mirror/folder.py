"""The only code that writes or removes files in a mirror. It never follows a link."""

from __future__ import annotations

import errno
import os
import stat
from pathlib import Path

from greengate import system


class Folder:
    """Paths are absolute, and must lie below `root`. A file is always replaced, never written in place."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._prefix = f"{root}{os.sep}"

    def make(self, path: Path | str) -> None:
        """Make a folder, in place of any file or link of that name."""
        self._enter(path, create=True)
        if not _is_usable_folder(os.fspath(path)):
            self.remove(path)
            os.mkdir(path)

    def write(self, path: Path | str, data: bytes, mode: int = 0o666) -> None:
        self._clear(path)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)

    def copy(self, source: Path | str, path: Path | str) -> None:
        """The copy has the source's mode and times, and an inode of its own."""
        self._clear(path)
        system.copy_file(source, path)

    def link(self, path: Path | str, target: str) -> None:
        self._clear(path)
        system.link(target, Path(path))

    def set_status(self, path: str, is_executable: bool, time_ns: int) -> None:
        """Give a file that was just written a checkout's mode, and this modification time."""
        if self._enter(path, create=False) and stat.S_ISREG(os.lstat(path).st_mode):
            os.chmod(path, 0o755 if is_executable else 0o644)
            os.utime(path, ns=(time_ns, time_ns))

    def remove(self, path: Path | str) -> None:
        if not (self._enter(path, create=False) and os.path.lexists(path)):
            return
        if _is_usable_folder(os.fspath(path)):
            system.remove_tree(Path(path))
        else:
            system.remove_file(path)

    def holds(self, path: Path | str) -> bool:
        """Whether the path can be written: no link and no file stands where one of its folders should."""
        try:
            self._enter(path, create=True)
        except NotADirectoryError:
            return False
        return True

    def _clear(self, path: Path | str) -> None:
        self._enter(path, create=True)
        if os.path.lexists(path):
            self.remove(path)

    def _enter(self, path: Path | str, *, create: bool) -> bool:
        """Whether each folder on the way to the path is a real one."""
        text = os.fspath(path)
        names = text[len(self._prefix) :].replace(os.sep, "/").split("/")
        if not text.startswith(self._prefix) or ".." in names:
            raise PermissionError(errno.EACCES, "it lies outside the mirror", text)
        folder = self._prefix
        for name in names[:-1]:
            folder += name
            if not _is_usable_folder(folder):
                if not create:
                    return False
                if os.path.lexists(folder):
                    raise NotADirectoryError(errno.ENOTDIR, "a link or a file is in the way", folder)
                os.mkdir(folder)
            folder += os.sep
        return True


def _is_usable_folder(path: str) -> bool:
    """Whether it is a real folder. If a check took our rights to it away, they are restored."""
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return False
    if not system.is_real_folder(status):
        return False
    if status.st_mode & stat.S_IRWXU != stat.S_IRWXU:
        os.chmod(path, stat.S_IMODE(status.st_mode) | stat.S_IRWXU)
    return True
