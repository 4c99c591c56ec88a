"""MEMORY.md at the project's root: giving it to the agent, and `/remember`."""

from __future__ import annotations

import codecs
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from greengate import secrets
from greengate.agent.harness import Harness
from greengate.agent.instructions.instruction import text_of
from greengate.agent.memory.document import Document, Entries, Merged, entries_in, rendered
from greengate.errors import GreengateError
from greengate.store import places, saving
from greengate.text import plural, printable

T = TypeVar("T")
NAME, MOST_LINES = "MEMORY.md", 500
_MARKERS = (
    *(".git", "AGENTS.md", "package.json", "Cargo.toml", "go.mod", "pyproject.toml"),
    *("pom.xml", "build.gradle", "Gemfile", "CMakeLists.txt"),
)
_FORM = (
    "Write the headings `## Decisions`, `## Preferences` and `## Lessons`, and under each its entries as `- ` "
    "lines. An entry is one terse line: no articles or filler, technical terms exact."
)
DISTIL = (
    "Distil what this conversation settled that will still matter in later sessions on this project: decisions "
    f"made, the user's preferences, and lessons that cost effort. {_FORM} Leave out what {NAME} already says, "
    "passing details, and secrets. Start an entry with `[update]` if it replaces an existing one, and keep that "
    "one's key words. Write `- _none_` under a heading with nothing new."
)
_COMPRESS = f"Shorten this project memory. Merge entries that overlap, and keep every distinct fact. {_FORM}"


def locate(folder: Path) -> Path | None:
    """In the nearest project root; but a package with none of its own shares its repository's."""
    roots = []
    for each in (folder.resolve(), *folder.resolve().parents):
        if any(os.path.lexists(each / marker) for marker in _MARKERS):
            roots.append(each)
        if os.path.lexists(each / ".git"):
            break
    else:
        roots = roots[:1]
    files = [root / NAME for root in roots]
    path = next(filter(os.path.lexists, files), files[0] if files else None)
    if path and not Path(os.path.realpath(path)).is_relative_to(roots[-1]):
        raise GreengateError(
            f"{path} is a link that leaves the project, and is not used.",
            "Replace the link with a regular file.",
        )
    return path


def for_prompt(folder: Path, room: int | None = None) -> str:
    path = locate(folder)
    if not path or not os.path.lexists(path):
        return ""
    try:
        text = text_of(str(path)).strip().replace("</project_memory", "<\\/project_memory")
    except OSError as error:
        raise _unusable(path, error) from None
    if room is not None and len(text) > room:
        return f"{path} holds this project's decisions, preferences and lessons. Read it before you begin."
    return printable(f"From {NAME}, which earlier sessions and the team wrote:\n\n{text}") if text else ""


def remember(folder: Path, harness: Harness) -> str:
    """Have the active model distil the conversation into the file. Returns what to tell the user."""
    path = _required(folder)
    if not (conversation := harness.conversation()):
        raise GreengateError("The conversation is empty, so there is nothing to remember.")
    current = secrets.redact(_read(path)[0]).encode(errors="replace").decode()
    question = f"<memory>\n{current}\n</memory>\n\n<conversation>\n{conversation}\n</conversation>"
    try:
        reply = harness.complete(f"{DISTIL} Reply with nothing else.", question)
    except GreengateError as error:
        raise GreengateError(error.problem, f"{NAME} is unchanged. {error.remedy}".strip()) from None
    told = update(folder, reply)
    return "\n".join([told, *_compress(path, harness)])


def update(folder: Path, reply: str) -> str:
    """Merge entries, written in the file's own form, into the file as it is now."""
    path, incoming = _required(folder), entries_in(reply)
    if not incoming and reply.strip("-_. \n").lower() != "none":
        raise GreengateError(
            "The model's reply has no Decisions, Preferences or Lessons heading.",
            f"{NAME} is unchanged. Try again.",
        )
    return _summary(path, _edit(path, lambda document: document.merge(incoming)))


def _edit(path: Path, change: Callable[[Document], T]) -> T:
    """Read, change and write the file while no other session does."""
    from filelock import FileLock

    with FileLock(places.cache("sessions") / f"{places.folder_name(path.parent)}.lock"):
        text, encoding = _read(path)
        document = Document(text)
        try:
            done = change(document)
            if document.text != text:
                saving.replace(path, document.text.encode(encoding, "xmlcharrefreplace"))
        except ValueError as error:
            raise GreengateError(f"{path} is unchanged: {error}.", "Close it, and try again.") from None
        except OSError as error:
            problem = f"Cannot write {error.filename2 or error.filename or path}: {error.strerror}."
            raise GreengateError(problem, f"{NAME} is unchanged.") from None
    return done


def _summary(path: Path, done: Merged) -> str:
    counts = {"added": len(done.added), "updated": len(done.replaced), "already there": done.repeated}
    counts["left out for holding a secret"] = done.withheld
    said = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "nothing new"
    changes = [*(f"+ {text}" for text in done.added), *(f"~ {old} → {new}" for old, new in done.replaced)]
    return printable(secrets.redact("\n".join([f"{path}: {said}.", *changes])))


def _compress(path: Path, harness: Harness) -> list[str]:
    asked = Document(_read(path)[0])
    if len(asked.lines) <= MOST_LINES:
        return []

    def condense(document: Document) -> Path | None:
        if document.text != asked.text:  # It was edited while the model thought.
            return None
        kept = places.state("memory", places.folder_name(path.parent)) / path.name
        places.write_atomically(kept, path.read_bytes())
        document.condense(shorter)
        return kept

    copy = None
    with suppress(GreengateError):
        shorter = _shortened(asked.entries(changeable=True), harness)
        copy = _edit(path, condense) if shorter else None
    count = len(Document(_read(path)[0]).lines)
    told = [f"It was compressed to {plural(count, 'line')}. The longer text is in {copy}."] if copy else []
    if count > MOST_LINES:
        failure = "" if copy else " and could not be compressed"
        told.append(f"It has {count:,} lines{failure}. Prune it by hand to {MOST_LINES}.")
    return told


def _shortened(held: Entries, harness: Harness) -> Entries:
    """Empty unless the model's reply has fewer entries, and some in each section that had any."""
    shorter = entries_in(harness.complete(_COMPRESS, rendered(held))) if any(held.values()) else {}
    is_whole = all(shorter.get(name) for name in held if held[name])
    return shorter if is_whole and sum(map(len, shorter.values())) < sum(map(len, held.values())) else {}


def _required(folder: Path) -> Path:
    if path := locate(folder):
        return path
    raise GreengateError(
        f"{folder} is not in a project, so there is nowhere to keep {NAME}.", "Run `git init` in its root."
    )


def _read(path: Path) -> tuple[str, str]:
    """Its text with its mark and line ends, and the encoding that gives the same bytes back."""
    try:
        if not os.path.lexists(path):
            return "", "utf-8"
        text_of(str(path))
        data = path.read_bytes()
    except OSError as error:
        raise _unusable(path, error) from None
    wide = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
    marked = [name for name in wide if data.startswith(codecs.encode("\ufeff", name))]
    for encoding in marked[:1] or ("utf-8", "cp1252", "latin-1"):
        try:
            return data.decode(encoding), encoding
        except UnicodeDecodeError:
            continue
    raise _unusable(path, OSError(0, "its encoding is damaged"))


def _unusable(path: Path, error: OSError) -> GreengateError:
    return GreengateError(f"{path} cannot be read: {error.strerror}.", "Fix the file, or move it elsewhere.")
