"""The files and folders that a tool call touched."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from itertools import islice

from greengate.agent.harness import ToolUse

#: A search may list the whole repository, and must not bring all its instructions.
_MOST_FOUND, _MOST_WORDS, _MOST_LINES = 20, 200, 500
_WORDS = r"\"([^\"\n]*)\"|'([^'\n]*)'|((?:\\ |[^\s\"'=;&|<>()`])+)|([;&|(\n])"
#: After any other program a bare word is no folder, even if there is one of its name: `npm test`.
_TAKES_FOLDERS = frozenset({"cd", "pushd", "ls", "tree", "find", "fd", "grep", "rg", "ag", "cp", "mv", "rm"})


def paths_of(use: ToolUse, folder: str, output: str) -> list[str]:
    """Absolute paths. Only the one that the call names itself may be missing."""
    folder = str(use.folder or folder)
    own = [str(use.path)] if use.path else []
    found = islice(_listed(output, [*own, folder]), _MOST_FOUND) if use.searches else ()
    return list(dict.fromkeys(map(os.path.normpath, [*own, *_named(use.command, folder), *found])))


def _named(command: str, folder: str) -> Iterator[str]:
    program = ""
    for found in islice(re.finditer(_WORDS, command), _MOST_WORDS):
        word = found[1] or found[2] or (found[3] or "").replace("\\ ", " ")
        program = "" if found[4] else program or word
        if not word or word.startswith("-") or len(word) > 1024 or "\0" in word:
            continue
        path = os.path.join(folder, os.path.expanduser(word))
        if found[3] and "*" in word:
            names = islice(glob.iglob(word, root_dir=folder), _MOST_FOUND)
            yield from (os.path.join(folder, name) for name in names)
        elif os.path.isfile(path):
            yield path
        elif ("/" in word or program in _TAKES_FOLDERS) and os.path.isdir(path):
            yield path
            folder = path if program in ("cd", "pushd") else folder


def _listed(output: str, folders: list[str]) -> Iterator[str]:
    """Each line is a path or `path:line: text`, from the folder that was searched or the current one."""
    for name in dict.fromkeys(
        line.partition(":")[0] for line in output.split("\n", _MOST_LINES)[:_MOST_LINES]
    ):
        if name and "\0" not in name:
            yield from islice(filter(os.path.isfile, (os.path.join(each, name) for each in folders)), 1)
