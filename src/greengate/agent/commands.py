"""The user's commands in a session. pi offers them as slash commands, and `greengate profile` is one of them."""

from __future__ import annotations

import json
import shlex
from collections.abc import Callable, Mapping
from typing import TypeVar

from greengate.agent import on_demand, overrides, profile
from greengate.agent.harness import Harness
from greengate.agent.instructions import reports
from greengate.agent.instructions.options import options_of
from greengate.agent.memory import actions, history, notes
from greengate.agent.memory import file as memory_file
from greengate.agent.session import Session
from greengate.commands import config
from greengate.commands.doctor import examine
from greengate.errors import CancelledError, GreengateError, nearest
from greengate.gate import policy
from greengate.model import Grant
from greengate.repo.repository import Repository
from greengate.report import doctor, text
from greengate.store import marks, places, preferences, unconfirmed
from greengate.values import frozen

T = TypeVar("T")


@frozen
class Reply:
    to_user: str = ""
    #: A message that sets the agent to work.
    to_agent: str | None = None


#: Takes what was typed after the command's name.
Handler = Callable[[Session, Harness, str], Reply]


@frozen
class Command:
    description: str
    run: Handler
    #: The first words that it takes, for completion.
    words: tuple[str, ...]


def _verify(session: Session, harness: Harness, typed: str) -> Reply:
    try:
        words = shlex.split(typed.replace("\\", "\\\\"))
    except ValueError:
        raise GreengateError("A quotation mark is not closed.", "Write `/verify [TIER] [FILE...]`.") from None
    if words == ["cancel"]:
        return Reply("" if session.runs.cancel() else "No check is running.")
    tier = words.pop(0) if words and words[0] in on_demand.TIER_WORDS else None
    return Reply(text.render(on_demand.verify(session, harness, tier, words)).rstrip())


def _green(session: Session, harness: Harness, typed: str) -> Reply:
    if typed:
        session.state.paused = not _choice(typed, {"on": True, "off": False})
        harness.show("off" if session.state.paused else "")
        return Reply(f"The repair loop is {typed} for this session.")
    if not session.state.paused and session.settings.agent.enabled and session.loop.resume():
        message = session.loop.stopped(harness)
        return Reply("" if message else "Nothing is left for the agent to repair.", message)
    return Reply(on_demand.run_checks(session, harness))


def _profile(session: Session, harness: Harness, typed: str) -> Reply:
    word, rest = _first_word(typed)
    session.loop.hold_back_decisions(
        harness
    )  # What the agent changed must not pass for part of this command.
    return (_choice(word, PROFILE_COMMANDS) if word else _show)(session, harness, rest)


def _show(session: Session, harness: Harness, _typed: str) -> Reply:
    rendered = profile.rendered(session.workspace, lambda each: session.gates(each, harness))
    return Reply("\n".join([profile.tagged(rendered.text), *rendered.outdated]))


def _refresh(session: Session, harness: Harness, typed: str) -> Reply:
    for root in session.workspace.members or [session.workspace.root]:
        marks.put(Repository.open(root).common_dir, marks.Mark.REFRESHED)
    session.reconfigured()
    return _show(session, harness, typed)


def _accept(session: Session, harness: Harness, _typed: str) -> Reply:
    for root in session.workspace.members or [session.workspace.root]:
        common_dir = Repository.open(root).common_dir
        marks.put(common_dir, marks.Mark.ACCEPTED)
        unconfirmed.confirm(common_dir)
    if session.state.to_review:
        session.state.to_review.clear()
        harness.show("")
    session.reconfigured()
    return Reply("Accepted what the agent left for review, and any change to your grants and settings.")


def _doctor(session: Session, _harness: Harness, _typed: str) -> Reply:
    return Reply(doctor.render(examine(session.workspace.root)).rstrip())


def _set(session: Session, _harness: Harness, typed: str) -> Reply:
    key, command = _first_word(typed)
    if not command:
        raise GreengateError(
            "`set` takes a check or a kind of check, and a command.",
            'Write `set test "pytest -x"`; `-` turns it off and `default` restores it.',
        )
    done = overrides.override(session.workspace.open(), key, _unquoted(command))
    session.reconfigured()
    return Reply(done)


def _granting(grant: Grant) -> Handler:
    def decide(session: Session, _harness: Harness, typed: str) -> Reply:
        allowed = _choice(typed, {"allow": True, "deny": False, "ask": None})
        preferences.set_grant(session.workspace.open().common_dir, grant, allowed)
        session.reconfigured()
        return Reply(f"{grant}: {typed}")

    return decide


def _switch(session: Session, _harness: Harness, typed: str) -> Reply:
    enabled = _choice(typed, {"on": True, "off": False})
    config.set_private(session.workspace.open(), "agent.enabled", enabled)
    session.reconfigured()
    return Reply(f"Verification of an agent's work is {typed} in this repository.")


def _config(session: Session, _harness: Harness, _typed: str) -> Reply:
    path = places.user_config()
    if not path.exists():
        config.set_for_user("agent.enabled", True)
    in_force = config.in_force(None if session.workspace.members else session.workspace.open())
    lines = [f"{key} = {json.dumps(value)}" for key, value in in_force.items() if key.startswith("agent.")]
    return Reply("\n".join([f"Your settings for every repository are in {path}. In force here:", *lines]))


def _note(session: Session, _harness: Harness, typed: str) -> Reply:
    return Reply(actions.add_note(session, _unquoted(typed)))


def _notes(session: Session, _harness: Harness, typed: str) -> Reply:
    word, rest = _first_word(typed)
    if not word:
        return Reply(notes.listing(session.workspace))
    verbs: dict[str, Callable[[], str]] = {
        "add": lambda: actions.add_note(session, _unquoted(rest)),
        "rm": lambda: actions.remove_note(session, rest),
        "clear": lambda: actions.clear_notes(session),
    }
    return Reply(_choice(word, verbs)())


def _storage(session: Session, harness: Harness, typed: str) -> Reply:
    if not typed:
        return Reply(actions.stored())
    handlers: dict[str, Handler] = {
        "prune": lambda *_: Reply(actions.prune()),
        "refresh": _refresh,
        "forget": _forget,
    }
    return _choice(typed, handlers)(session, harness, "")


def _forget(session: Session, _harness: Harness, _typed: str) -> Reply:
    return Reply(actions.forget(session))


def _remember(session: Session, harness: Harness, typed: str) -> Reply:
    if typed and _choice(typed, {"cancel": True}):
        return Reply("" if session.runs.cancel() else "Nothing is running.")
    try:
        with session.runs.cancellable(harness):
            return Reply(memory_file.remember(session.folder, harness))
    except CancelledError:
        return Reply("`/remember` was cancelled. Nothing was lost.")


def rules_report(session: Session, harness: Harness, typed: str, title: str = "rules") -> tuple[str, bool]:
    """For nothing, a path or `doctor`: the report, and whether all is well."""
    repository = session.workspace.open()
    settings = policy.current_policy(repository).settings
    options, problems = options_of(settings, [repository.root, session.folder], harness)
    if typed == "doctor":
        return reports.doctor(repository, options, problems, title)
    if typed:
        return reports.applying(repository, options, session.folder / typed.removeprefix("@")), True
    return reports.listing(repository, options), True


def _instructions_status(session: Session, harness: Harness, _typed: str) -> Reply:
    return Reply(reports.status(session.state.ledger, session.options(harness), harness))


def _unquoted(typed: str) -> str:
    is_quoted = typed.startswith(("'", '"')) and typed.count(typed[0]) == 2 and typed.endswith(typed[0])
    return typed[1:-1] if is_quoted else typed


def _first_word(typed: str) -> tuple[str, str]:
    word, _, rest = typed.strip().partition(" ")
    return word, rest.strip()


def _choice(word: str, choices: Mapping[str, T]) -> T:
    if word not in choices:
        raise GreengateError(
            f"`{word}` is not a valid argument here." if word else "The command needs another argument.",
            nearest(word, choices),
        )
    return choices[word]


PROFILE_COMMANDS: Mapping[str, Handler] = {
    "refresh": _refresh,
    "accept": _accept,
    "doctor": _doctor,
    "set": _set,
    **{str(grant): _granting(grant) for grant in Grant},
    "verify": _switch,
    "config": _config,
    "note": _note,
    "notes": _notes,
    "dream": lambda session, *_: Reply(to_agent=actions.dream(session)),
    "history": lambda session, *_: Reply(history.report(session.workspace.common_dir)),
    "storage": _storage,
    "forget": _forget,
}
COMMANDS: Mapping[str, Command] = {
    "verify": Command(
        "Run the checks and show every failure: [tier] [file…], or cancel",
        _verify,
        (*on_demand.TIER_WORDS, "cancel"),
    ),
    "green": Command("Check the change now and resume a stuck repair; on or off", _green, ("on", "off")),
    "profile": Command(
        "Show the project's profile, or change how it is checked", _profile, (*PROFILE_COMMANDS,)
    ),
    "remember": Command("Summarise this conversation in MEMORY.md; or cancel", _remember, ("cancel",)),
    "pi-rules": Command(
        "List the instructions, say which apply to a path, or check them: [path], or doctor",
        lambda session, harness, typed: Reply(rules_report(session, harness, typed, "pi-rules")[0]),
        ("doctor",),
    ),
    "agents-md-status": Command(
        "Show the instructions that are loaded, and which would survive a compaction",
        _instructions_status,
        (),
    ),
}
