"""The files and folders that a tool call touched."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator
from itertools import islice

from greengate.agent.command_words import words_of
from greengate.agent.harness import ToolUse

#: A search may list the whole repository, and must not bring all its instructions.
_MOST_FOUND, _MOST_WORDS, _MOST_LINES = 20, 200, 500
#: After any other program a bare word is no folder, even if there is one of its name: `npm test`.
_TAKES_FOLDERS = frozenset({"cd", "pushd", "ls", "tree", "find", "fd", "grep", "rg", "ag", "cp", "mv", "rm"})


def paths_of(use: ToolUse, folder: str, output: str) -> list[str]:
    """Absolute paths. Only the one that the call names itself may be missing."""
    folder = str(use.folder or folder)
    own = [str(use.path)] if use.path else []
    found = islice(_listed(output, [*own, folder]), _MOST_FOUND) if use.searches else ()
    return list(dict.fromkeys(map(os.path.normpath, [*own, *_named(use.command, folder), *found])))


def _named(command: str, folder: str) -> Iterator[str]:
    for word in words_of(command, folder, _MOST_WORDS):
        may_be_folder = "/" in word.text or word.program in _TAKES_FOLDERS
        if "*" in word.text and not word.is_quoted:
            names = islice(glob.iglob(word.text, root_dir=word.folder), _MOST_FOUND)
            yield from (os.path.join(word.folder, name) for name in names)
        elif os.path.isfile(word.path) or (may_be_folder and os.path.isdir(word.path)):
            yield word.path


def _listed(output: str, folders: list[str]) -> Iterator[str]:
    """Each line is a path or `path:line: text`, from the folder that was searched or the current one."""
    for name in dict.fromkeys(
        line.partition(":")[0] for line in output.split("\n", _MOST_LINES)[:_MOST_LINES]
    ):
        if name and "\0" not in name:
            yield from islice(filter(os.path.isfile, (os.path.join(each, name) for each in folders)), 1)
