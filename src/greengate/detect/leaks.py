"""Finding and rewriting the work tree's path in text."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from greengate import globs, system
from greengate.detect.ecosystem import Workdir
from greengate.text import decode

#: The ways to write a path: natively, with `/`, and as JSON and Python escape it.
_SPELLINGS: tuple[Callable[[Path], str], ...] = (
    str,
    Path.as_posix,
    lambda path: str(path).replace("\\", "\\\\"),
)


def _pattern(spellings: Iterable[str]) -> re.Pattern[str]:
    """Matches these paths, but not `/project-2` or `/other/project` for `/project`."""
    choices = "|".join(map(re.escape, sorted(set(spellings), key=len, reverse=True)))
    # A path may follow a one-letter option, as in `-I/project/include`. `</project>` is a tag.
    pattern = rf"(?:(?<![\w.-])(?!(?<=<)/\w+>)|(?<=-[A-Za-z]))(?:{choices})(?![\w-]|\.\w)"
    return re.compile(pattern, re.IGNORECASE if system.IGNORES_CASE else 0)


def _spellings_in(text: str, folder: Path) -> list[str]:
    folded = system.folded(text)
    return [each for each in {spell(folder) for spell in _SPELLINGS} if system.folded(each) in folded]


def names(text: str, folder: Path) -> bool:
    spellings = _spellings_in(text, folder)
    return bool(spellings) and _pattern(spellings).search(text) is not None


def leads_into(path: Path, work_root: Path, own_root: Path) -> bool:
    """Whether a path ends up in the work tree, and not just in a check's own checkout that is nested there."""
    real = Path(os.path.realpath(path))
    return real.is_relative_to(work_root) and not (
        own_root.is_relative_to(work_root) and real.is_relative_to(own_root)
    )


def retarget(text: str, moves: Mapping[Path, Path]) -> str:
    """Each path of `moves` becomes its stand-in, spelt in the same way."""
    if not moves:
        return text
    new = {system.folded(spell(home)): spell(moves[home]) for home in moves for spell in reversed(_SPELLINGS)}
    return _pattern(new).sub(lambda match: new.get(system.folded(match[0]), match[0]), text)


def from_root(text: str, root: Path) -> str:
    """The text with its paths under the root made relative."""
    for spelling in _spellings_in(text, root):
        pattern = rf"{re.escape(spelling)}(/|\\{{1,2}})?"
        flags = re.IGNORECASE if system.IGNORES_CASE else 0
        text = re.sub(pattern, lambda match: "" if match[1] else ".", text, flags=flags)
    return text


def variables_marker(variables: Mapping[str, str], prefixes: tuple[str, ...], root: Path) -> str:
    """The variables that can change a result, in a form that does not name this checkout."""
    chosen = sorted(f"{name}={value}" for name, value in variables.items() if name.startswith(prefixes))
    return "\n".join(chosen).replace(str(root), "")


def content_marker(*files: Path) -> str:
    """Changes with these records of what is installed."""
    return "".join(hashlib.sha256(file.read_bytes()).hexdigest() for file in files if file.is_file())


def manifest_audit(*patterns: str, local: tuple[str, ...] = ()) -> Callable[[Workdir, Path], str | None]:
    """An audit for a toolchain that finds local code only through paths written in these files.

    `local` has patterns, from the check's folder, of such files that git may ignore.
    """

    def audit(workdir: Workdir, work_root: Path) -> str | None:
        for path in filter(globs.named(patterns), workdir.files.paths):
            if names(decode(workdir.files.read(path) or b""), work_root):
                return f"{path} names the work tree by its absolute path"
        for file in (file for pattern in local for file in (workdir.root / workdir.dir).glob(pattern)):
            if file.is_file() and names(decode(file.read_bytes()), work_root):
                return f"{file.relative_to(workdir.root).as_posix()} names the work tree by its absolute path"
        return None

    return audit
