"""Notes: what the files do not show. They are kept outside the repository, and checked against it."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator

from greengate import secrets
from greengate.agent.worktrees import Workspace
from greengate.errors import GreengateError
from greengate.store import database, history, notes
from greengate.store.notes import Author, Note
from greengate.text import plural, printable, some_of

MOST_BY_AGENT, LONGEST = 25, 1000


def add(workspace: Workspace, author: Author, text: str, evidence: str = "") -> Note:
    if found := secrets.find(f"{text}\n{evidence}"):
        raise GreengateError(
            f"The note holds a secret ({found[0].vendor}), and was not saved.",
            "Say where the value is kept instead.",
        )
    text, evidence = (printable(" ".join(each.split())) for each in (text, evidence))
    if not text:
        raise GreengateError("The note is empty.", "Give the fact in a sentence.")
    if max(len(text), len(evidence)) > LONGEST:
        raise GreengateError(
            f"A note and its evidence may each have {LONGEST:,} characters.",
            "Put longer guidance in a rule file.",
        )
    if author is Author.AGENT and not evidence:
        raise GreengateError(
            "An agent's note needs evidence.", "Say how you know: what you ran, and what you saw."
        )
    existing = [path for path in _paths_in(text) if os.path.lexists(workspace.root / path)]
    draft = Note("", author, time.strftime("%Y-%m-%d"), text, evidence, "\n".join(existing))
    if not (
        note := notes.add(workspace.common_dir, draft, MOST_BY_AGENT if author is Author.AGENT else None)
    ):
        raise GreengateError(
            f"This repository has {MOST_BY_AGENT} notes by agents, which is the limit.",
            f"Remove one first, with `forget_note`:\n{listing(workspace)}",
        )
    history.record(workspace.common_dir, "note", change=f"added by the {author}")
    return note


def remove(workspace: Workspace, key: str, by: Author, *, dreaming: bool = False) -> Note:
    """`key` is a note's id, or for the user its number in the list. An agent would not see the numbers shift."""
    kept = notes.of(workspace.common_dir)
    numbered = enumerate(kept if by is Author.USER else (), 1)
    known = {str(number): note for number, note in numbered} | {note.id: note for note in kept}
    if not (note := known.get(key.strip())):
        raise GreengateError(f"There is no note `{key}`.", "`greengate notes` lists them with their ids.")
    if by is Author.AGENT and note.author is Author.USER and not dreaming:
        raise GreengateError(
            f"Note {note.id} was written by the user, so an agent cannot remove it.",
            "If it is wrong, tell the user so.",
        )
    notes.remove(workspace.common_dir, [note.id])
    history.record(workspace.common_dir, "note", change=f"removed by the {by}")
    return note


def clear(workspace: Workspace) -> str:
    kept = notes.of(workspace.common_dir)
    if kept:
        notes.remove(workspace.common_dir, [note.id for note in kept])
        history.record(workspace.common_dir, "note", change="cleared")
    return f"Removed {plural(len(kept), 'note')}."


def listing(workspace: Workspace) -> str:
    kept = enumerate(notes.of(workspace.common_dir), 1)
    lines = [f"{number}. {note.date} {_shown(workspace, note)}" for number, note in kept]
    return "\n".join(lines) or "There are no notes for this repository."


def for_profile(workspace: Workspace, room: int) -> list[str]:
    """As many as fit: the user's, then the agents' newest. The rest are counted."""
    kept = notes.of(workspace.common_dir)
    by_user = [note for note in kept if note.author is Author.USER]
    shown = []
    for note in (*by_user, *(note for note in reversed(kept) if note not in by_user)):
        if len(phrase := _shown(workspace, note)) <= room:
            shown.append(phrase)
            room -= len(phrase) + len(" · ")
    rest = len(kept) - len(shown)
    return [*shown, *([f"{rest:,} more, which `greengate notes` lists"] if rest else [])]


def troubles(workspace: Workspace) -> Iterator[str]:
    """For the user: the notes that may be stale, and any file of notes that was set aside."""
    for note in notes.of(workspace.common_dir):
        if gone := _gone(workspace, note):
            yield f"Note {note.id} may be stale: {gone}. `greengate notes rm {note.id}` removes it."
    for path in database.damaged():
        yield f"Notes, grants and private settings were lost: their file was damaged. To clear this, delete {path}."


def _shown(workspace: Workspace, note: Note) -> str:
    evidence = f" — evidence: {note.evidence}" if note.evidence else ""
    flag = f" [may be stale: {gone}]" if (gone := _gone(workspace, note)) else ""
    return f"({note.author} {note.id}) {note.text}{evidence}{flag}"


def _gone(workspace: Workspace, note: Note) -> str:
    """A word is taken for a path if it was one when the note was written, or has a folder and an extension."""
    plain = [path for path in _paths_in(note.text) if re.fullmatch(r"\.?[\w-]+/.*\.[A-Za-z]\w{0,4}", path)]
    named = dict.fromkeys([*note.paths.splitlines(), *plain])
    missing = [path for path in named if not os.path.lexists(workspace.root / path)]
    return f"{some_of(missing)} no longer exists" if missing else ""


def _paths_in(text: str) -> list[str]:
    """The words that could be paths: those in backquotes, and those with a dot or a slash."""
    words = (word.lstrip("(").rstrip(".,)!?").partition(":")[0] for word in re.split(r"[\s`\"';]+", text))
    found = [*text.split("`")[1::2], *(word for word in words if "/" in word or "." in word)]
    paths = (word.removeprefix("./") for word in found)
    return list(dict.fromkeys(path for path in paths if re.fullmatch(r"(?![/~]|\.\.)[^*<>{}$]{2,200}", path)))
