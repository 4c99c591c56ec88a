"""Finding and rewriting the work tree's path in text."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from greengate import globs
from greengate.detect.ecosystem import Placement
from greengate.text import decode


def pattern_for(*folders: Path) -> re.Pattern[str]:
    """Matches these folders' paths, but not those of `project-2` or `/other/project` beside `/project`."""
    spellings = {spelling for folder in folders for spelling in (str(folder), folder.as_posix())}
    choices = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    # A path may follow a one-letter option, as in `-I/project/include`. `</project>` is a tag.
    return re.compile(rf"(?:(?<![\w.-])(?!(?<=<)/\w+>)|(?<=-[A-Za-z]))(?:{choices})(?![\w-]|\.\w)")


def names(text: str, folder: Path) -> bool:
    spelt = str(folder) in text or folder.as_posix() in text
    return spelt and pattern_for(folder).search(text) is not None


def retarget(text: str, moves: Mapping[Path, Path]) -> str:
    return pattern_for(*moves).sub(lambda match: str(moves[Path(match[0])]), text)


def variables_marker(variables: Mapping[str, str], prefixes: tuple[str, ...], root: Path) -> str:
    """The variables that can change a result, in a form that does not name this checkout."""
    chosen = sorted(f"{name}={value}" for name, value in variables.items() if name.startswith(prefixes))
    return "\n".join(chosen).replace(str(root), "")


def content_marker(*files: Path) -> str:
    """Changes with these records of what is installed."""
    return "".join(hashlib.sha256(file.read_bytes()).hexdigest() for file in files if file.is_file())


def manifest_audit(*patterns: str, local: tuple[str, ...] = ()) -> Callable[[Placement, Path], str | None]:
    """An audit for a toolchain that finds local code only through paths written in these files.

    `local` has patterns, from the check's folder, of such files that git may ignore.
    """

    def audit(placement: Placement, work_root: Path) -> str | None:
        for path in filter(globs.named(patterns), placement.files.paths):
            if names(decode(placement.files.read(path) or b""), work_root):
                return f"{path} names the work tree by its absolute path"
        for file in (file for pattern in local for file in (placement.root / placement.dir).glob(pattern)):
            if file.is_file() and names(decode(file.read_bytes()), work_root):
                return (
                    f"{file.relative_to(placement.root).as_posix()} names the work tree by its absolute path"
                )
        return None

    return audit
