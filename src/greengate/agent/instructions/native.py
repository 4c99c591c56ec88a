"""What a harness loads by itself, and so must not be given again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from greengate.agent.harness import Harness
from greengate.agent.instructions.instruction import Instruction, digest_of, text_of

_CLAUDE_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_DEEPEST_IMPORT = 5


def marks_of(files: Iterable[Path | str]) -> set[str]:
    """The real path of each file, and the digest of its text."""
    marks = set()
    for file in files:
        marks.add(os.path.realpath(file))
        with suppress(OSError):
            marks.add(digest_of(text_of(str(file))))
    return marks


def of_claude_code(root: Path, found: Sequence[Instruction]) -> set[str]:
    """Its rules, and each CLAUDE.md with the files that it imports."""
    folders = {root, *root.parents, Path.home(), *(root / each.folder for each in found)}
    files = {os.path.realpath(folder / name) for folder in folders for name in _CLAUDE_FILES}
    latest = files = set(filter(os.path.isfile, files))
    for _ in range(_DEEPEST_IMPORT):
        latest = {imported for file in latest for imported in _imports(file)} - files
        files = files | latest
    rules = [each for each in found if each.kind.place == ".claude/rules"]
    return marks_of(files) | {mark for each in rules for mark in (each.real, each.digest)}


def loads_agents_md(folder: Path, harness: Harness) -> bool:
    """The user's own ~/.claude/CLAUDE.md is no project's, and does not stand in the way."""
    if not harness.falls_back_on_agents_md:
        return False
    files = {each / name for each in (folder, *folder.parents) for name in _CLAUDE_FILES}
    files.discard(Path.home().resolve() / ".claude/CLAUDE.md")
    return not any(map(os.path.isfile, files))


def _imports(file: str) -> Iterator[str]:
    with suppress(OSError):
        prose = "".join(text_of(file).split("`")[::2])  # An import in code is none.
        for name in re.findall(r"(?<!\S)@([^\s\0]+)", prose):
            path = os.path.join(os.path.dirname(file), os.path.expanduser(name.rstrip(".,;:)")))
            if os.path.isfile(path):
                yield os.path.realpath(path)
