"""`greengate hook pre-commit|pre-merge-commit|commit-msg|pre-push`. It imports little: every commit waits."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from greengate.gate import shortcut
from greengate.surfaces.streams import wants_colour


def run(name: str, arguments: Sequence[str]) -> int:
    pushed_refs = cache(lambda: os.fsdecode(sys.stdin.buffer.read()))
    summary = None
    if not (os.environ.get("PRE_COMMIT") or any(word.startswith("--") for word in arguments)):
        if name == "pre-commit":
            summary = shortcut.for_commit(Path.cwd())
        elif name == "pre-push" and arguments and len(words := pushed_refs().split()) == 4:
            summary = shortcut.for_push(Path.cwd(), pushed=words[1], replaced=words[3])
    if summary:
        print(summary[wants_colour(sys.stdout)], flush=True)
        return 0
    from greengate.surfaces import git_hook_runs

    return git_hook_runs.run(name, arguments, pushed_refs)
