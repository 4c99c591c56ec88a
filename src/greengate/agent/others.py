"""Other people's work in an agent's work tree: another agent's files, and the user's uncommitted edits."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from pathlib import Path

from greengate import system
from greengate.agent.start import Start
from greengate.model import Edit
from greengate.repo import history
from greengate.repo.repository import Repository
from greengate.repo.snapshot import stamp
from greengate.store import cache
from greengate.text import lines_of, some_of
from greengate.values import replace


def note_write(path: Path, session: str) -> None:
    real = os.path.realpath(path)
    cache.save("sessions", cache.digest("written", real), (session, stamp(real)))


def without_other_agents_writes(
    start: Start, repository: Repository, now: str, session: str, own: Collection[str]
) -> Start:
    """The start, with each file as it is now that only another session wrote. `own` holds this task's."""

    def is_anothers(path: str) -> bool:
        real = str(repository.root / path)
        writer, written = cache.load("sessions", cache.digest("written", real), tuple) or (session, None)
        return bool(writer != session and real not in own and written == stamp(real))

    tree = repository.tree(now)
    theirs = {
        path: tree.entries.get(path) for path in repository.change(start.tree, now).paths if is_anothers(path)
    }
    return replace(start, tree=repository.mixed(repository.tree(start.tree), theirs).id) if theirs else start


def may_discard_edits(command: str) -> bool:
    return (
        re.search(r"\bgit\b[^|;&\n]*\b(?:checkout|restore|reset|stash|clean|switch)\b", command) is not None
    )


def discarded_edits(start: Start, repository: Repository, now: str, meant: Collection[str]) -> str | None:
    """What to tell a user whose uncommitted edits are gone. The agent set out to change the files in `meant`."""
    if start.head is None:
        return None
    committed = history.resolve(repository, start.head).tree
    edits, tree = repository.change(committed, start.tree), repository.tree(now)
    changed = set(repository.change(start.tree, now).paths)

    def is_discarded(edit: Edit) -> bool:
        if not edit.new or edit.new not in changed or str(repository.root / edit.new) in meant:
            return False
        if tree.entries.get(edit.new) == repository.tree(committed).entries.get(edit.new):
            return True
        # The agent may have gone on to edit the file.
        text = lines_of(edits.candidate.read(edit.new))
        added = {text[at - 1].strip() for hunk in edit.hunks for at in hunk.new if at <= len(text)}
        added -= {line.strip() for line in lines_of(edits.base.read(edit.path))} | {""}
        return bool(added) and added.isdisjoint(line.strip() for line in lines_of(tree.read(edit.new)))

    moved = {
        edit.old for edit in repository.change(start.tree, now).edits if edit.new and edit.old != edit.new
    }
    paths = [edit.path for edit in edits.edits if edit.path not in moved and is_discarded(edit)]
    if not paths:
        return None
    restore = (
        "git",
        "-C",
        str(repository.root),
        "--literal-pathspecs",
        "restore",
        f"--source={start.tree}",
        "--",
    )
    objects = f"GIT_ALTERNATE_OBJECT_DIRECTORIES={system.quote([str(repository.own_objects)])}"
    return (
        f"The agent's commands removed your uncommitted edits to {some_of(paths, 10)}. For three days, this brings "
        f"the files back as they were before its task:\n  {objects} {system.quote([*restore, *paths])}"
    )
