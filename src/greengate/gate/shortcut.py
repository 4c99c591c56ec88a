"""The stored verdict of a change that has just passed, for its commit and its push.

A hook asks here before it imports the engine, so this module imports little. `gate/storing.py` says what a verdict
depends on. If any of that differs, there is no answer, and the engine runs.
"""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from pathlib import Path

from greengate import globs
from greengate.errors import GreengateError
from greengate.gate import message_hook
from greengate.repo import status
from greengate.repo.git import Git
from greengate.run.variables import user_variables
from greengate.store import cache
from greengate.values import frozen

#: A version manager can switch the parsers of the syntax tier without touching a file that we know of.
_LIFE_SECONDS = 3600
#: How the names start of the variables that git, a shell or a terminal sets for itself.
_UNREAD_VARIABLES = (
    *(
        "GIT_AUTHOR_",
        "GIT_COMMITTER_",
        "GIT_EDITOR",
        "GIT_EXEC_PATH",
        "GIT_REFLOG_ACTION",
        "SHLVL",
        "PWD",
        "OLDPWD",
    ),
    *("TERM_SESSION_ID", "TMUX_PANE", "WINDOWID", "COLUMNS", "LINES", "SSH_TTY", "GPG_TTY"),
)

Stamp = tuple[int, int, int, int] | None
#: The report's notes and last line, plain and coloured.
Summary = tuple[str, str]


@frozen
class StoredVerdict:
    stored_at: float
    #: HEAD before the change is committed, the tree that it makes, and its entry at each changed path.
    base: str
    tree: str
    changed: Mapping[str, str | None]
    #: What the hook of each stage prints.
    summaries: Mapping[str, Summary]
    has_message_checks: bool

    variables: str
    stamps: Mapping[str, Stamp]
    #: The names in a folder that match some patterns.
    listings: Mapping[tuple[str, tuple[str, ...]], list[str]]
    #: The git-ignored entries other than caches, and the name patterns of the caches.
    ignored: list[str]
    caches: tuple[str, ...]


def for_commit(root: Path) -> Summary | None:
    stored = _still_valid(root, "commit")
    if stored and _holds(root, stored, stored.base, stored.changed):
        message_hook.tell(root, has_checks=stored.has_message_checks)
        return stored.summaries["commit"]
    return None


def for_push(root: Path, pushed: str, replaced: str) -> Summary | None:
    """Only for a push of the one commit that holds the change."""
    stored = _still_valid(root, "push")
    if not (stored and replaced == stored.base and _holds(root, stored, pushed, {})):
        return None
    header, _, message = (Git(root).maybe("cat-file", "commit", pushed) or "").partition("\n\n")
    links = [line for line in header.split("\n") if line.startswith(("tree ", "parent ", "encoding "))]
    from greengate import secrets

    is_the_change = links == [f"tree {stored.tree}", f"parent {stored.base}"]
    return stored.summaries["push"] if is_the_change and not secrets.find(message) else None


def key_for(root: Path) -> str:
    return cache.digest("verdict", str(root))


def stamp(path: str) -> Stamp:
    """Of what a path leads to. A folder's changes with the names in it."""
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino


def listing(folder: str, patterns: tuple[str, ...]) -> list[str]:
    return sorted(filter(globs.named(patterns), os.listdir(folder))) if os.access(folder, os.R_OK) else []


def is_unread(variable: str) -> bool:
    # A shell drops those whose names it cannot hold.
    return variable == "_" or variable.startswith(_UNREAD_VARIABLES) or not variable.isidentifier()


def variables() -> str:
    given = {**user_variables(), "GIT_CONFIG_PARAMETERS": os.environ.get("GIT_CONFIG_PARAMETERS")}
    return cache.digest(sorted((name, value) for name, value in given.items() if not is_unread(name)))


def without_caches(entries: list[str], caches: tuple[str, ...]) -> list[str]:
    """git lists the parts of a folder that ignores itself."""
    is_cache, names = globs.named(caches), {entry.removesuffix("/") for entry in entries}
    return sorted(
        name
        for name in names
        if not (
            is_cache(name) or (is_cache(globs.parent(name)) and f"{globs.parent(name)}/.gitignore" in names)
        )
    )


def _still_valid(root: Path, stage: str) -> StoredVerdict | None:
    stored = cache.load("memos", key_for(root), StoredVerdict)
    is_valid = (
        stored
        and stage in stored.summaries
        and 0 <= time.time() - stored.stored_at < _LIFE_SECONDS
        and "GIT_WORK_TREE" not in os.environ
        and stored.variables == variables()
        and all(stamp(path) == was for path, was in stored.stamps.items())
        and all(listing(*asked) == was for asked, was in stored.listings.items())
    )
    return stored if is_valid else None


def _holds(root: Path, stored: StoredVerdict, head: str, staged: Mapping[str, str | None]) -> bool:
    try:
        now = status.settled(root)
    except GreengateError:  # The engine will say what is wrong.
        return False
    is_the_change = now and (now.head, now.staged) == (head, staged)
    return bool(now and is_the_change and without_caches(now.ignored, stored.caches) == stored.ignored)
