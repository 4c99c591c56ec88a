"""What the user and the agent can do with notes, history and storage, from any surface."""

from __future__ import annotations

from greengate.agent.harness import Harness
from greengate.agent.memory import history, notes
from greengate.agent.session import Session
from greengate.agent.task import Task
from greengate.errors import GreengateError
from greengate.gate import policy
from greengate.repo.repository import Repository
from greengate.store import preferences, pruning, storage
from greengate.store.notes import Author
from greengate.text import printable

_DREAM = (
    "[dream] Consolidate this repository's notes. Check each against the repository and the history below. Remove "
    "what is wrong, stale or repeated with `forget_note`; in this run that may be a note of the user's. Merge those "
    "that overlap, and add missing evidence, with `remember`. Keep the set small. Change no file. End with a summary "
    "of what you kept, changed and removed."
)


def remember(session: Session, harness: Harness, text: str, evidence: str) -> str:
    _require_agent_notes(session)
    note = notes.add(session.workspace, Author.AGENT, text, evidence)
    harness.tell(f"The agent saved a note: {note.text} (`/profile notes rm {note.id}` removes it)")
    return f"Saved as note {note.id}."


def forget_note(session: Session, harness: Harness, key: str) -> str:
    _require_agent_notes(session)
    note = notes.remove(session.workspace, key, Author.AGENT, dreaming=session.state.dreaming)
    harness.tell(f"The agent removed a note by the {note.author}: {note.text}")
    return f"Removed note {note.id}."


def add_note(session: Session, text: str, evidence: str = "") -> str:
    """The user's. Unlike an agent's, it enters the profile at once."""
    note = notes.add(session.workspace, Author.USER, text, evidence)
    session.reconfigured()
    return f"Saved as note {note.id}."


def remove_note(session: Session, key: str) -> str:
    note = notes.remove(session.workspace, key, Author.USER)
    session.reconfigured()
    return f"Removed: {note.text}"


def clear_notes(session: Session) -> str:
    done = notes.clear(session.workspace)
    session.reconfigured()
    return done


def dream(session: Session) -> str:
    """The message that sets the agent to it."""
    _require_agent_notes(session)
    workspace = session.workspace
    settings = preferences.settings(workspace.common_dir)
    overrides = [f"{key} = {value}" for key, value in settings.items() if key.startswith("checks.")]
    session.state.dreaming = True
    parts = {
        "Notes": notes.listing(workspace),
        "The user's overrides of commands": "\n".join(overrides) or "There are none.",
        "History": history.report(workspace.common_dir),
    }
    return printable("\n\n".join([_DREAM, *(f"{heading}:\n{text}" for heading, text in parts.items())]))


def stored() -> str:
    sizes = storage.sizes()
    lines = [f"{_size(size):>10}  {path}" for path, size in sizes.items()]
    return "\n".join([*lines, f"{_size(sum(sizes.values())):>10}  in all"])


def prune() -> str:
    before = sum(storage.sizes().values())
    pruning.prune()
    return f"Freed {_size(max(0, before - sum(storage.sizes().values())))}.\n{stored()}"


def forget(session: Session) -> str:
    workspace = session.workspace
    if session.state.task.starts and not session.state.task.paused:
        raise GreengateError(
            "The agent is working on a task, which needs this data.", "Try again when the task has ended."
        )
    storage.forget(workspace.common_dir, workspace.root)
    session.state.task, session.state.stuck = Task(), None
    session.reconfigured()
    return f"Forgot the notes, history, grants, private settings and baselines of {workspace.root}."


def are_offered(session: Session) -> bool:
    """Whether the agent gets the tools for notes. It goes by the last commit: a harness's start takes no snapshot."""
    try:
        repository = Repository.open(session.folder)
        tree = repository.tree(repository.head.tree if repository.head else repository.empty_tree)
        return policy.settings_of(repository, tree).agent.agent_notes
    except GreengateError:
        return True


def _require_agent_notes(session: Session) -> None:
    if not session.options(Harness()).agent.agent_notes:
        raise GreengateError("Notes by agents are turned off here.", "The setting is `agent.agent_notes`.")


def _size(count: int) -> str:
    return f"{count / 2**20:,.1f} MiB" if count >= 2**20 else f"{count / 2**10:,.1f} KiB"
