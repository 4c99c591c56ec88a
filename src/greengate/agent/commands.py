"""The user's commands in a session. pi offers them as slash commands, and `greengate profile` is one of them."""

from __future__ import annotations

import json
import shlex
from collections.abc import Callable, Mapping
from typing import TypeVar

from greengate.agent import on_demand, overrides, profile
from greengate.agent.harness import Harness
from greengate.agent.session import Session
from greengate.errors import GreengateError, nearest
from greengate.gate import configuring
from greengate.model import Grant
from greengate.repo.repository import Repository
from greengate.report import text
from greengate.store import marks, places, preferences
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
        return Reply("" if session.cancel() else "No check is running.")
    tier = words.pop(0) if words and words[0] in on_demand.TIER_WORDS else None
    return Reply(text.render(on_demand.verify(session, harness, tier, words)).rstrip())


def _green(session: Session, harness: Harness, typed: str) -> Reply:
    if typed:
        session.state.paused = not _choice(typed, {"on": True, "off": False})
        harness.show("off" if session.state.paused else "")
        return Reply(f"The repair loop is {typed} for this session.")
    if not session.state.paused and session.settings.agent.enabled and session.resume():
        message = session.stopped(harness)
        return Reply("" if message else "Nothing is left for the agent to repair.", message)
    return Reply(on_demand.run_checks(session, harness))


def _profile(session: Session, harness: Harness, typed: str) -> Reply:
    word, rest = _first_word(typed)
    return (_choice(word, PROFILE_COMMANDS) if word else _show)(session, harness, rest)


def _show(session: Session, harness: Harness, _typed: str) -> Reply:
    rendered = profile.rendered(session.workspace, lambda each: session.gates(each, harness))
    return Reply(profile.tagged(rendered.text))


def _refresh(session: Session, harness: Harness, typed: str) -> Reply:
    for root in session.workspace.members or [session.workspace.root]:
        marks.put(Repository.open(root).common_dir, marks.Mark.REFRESHED)
    session.reconfigured()
    return _show(session, harness, typed)


def _set(session: Session, _harness: Harness, typed: str) -> Reply:
    key, command = _first_word(typed)
    if not command:
        raise GreengateError(
            "`set` takes a check or a kind of check, and a command.",
            'Write `set test "pytest -x"`; `-` turns it off and `default` restores it.',
        )
    if command[0] in "\"'" and command.count(command[0]) == 2 and command.endswith(command[0]):
        command = command[1:-1]
    done = overrides.override(session.workspace.open(), key, command)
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
    configuring.set_private(session.workspace.open(), "agent.enabled", enabled)
    session.reconfigured()
    return Reply(f"Verification of an agent's work is {typed} in this repository.")


def _config(session: Session, _harness: Harness, _typed: str) -> Reply:
    path = places.user_config()
    if not path.exists():
        configuring.set_for_user("agent.enabled", True)
    in_force = configuring.in_force(None if session.workspace.members else session.workspace.open())
    lines = [f"{key} = {json.dumps(value)}" for key, value in in_force.items() if key.startswith("agent.")]
    return Reply("\n".join([f"Your settings for every repository are in {path}. In force here:", *lines]))


def _first_word(typed: str) -> tuple[str, str]:
    word, _, rest = typed.strip().partition(" ")
    return word, rest.strip()


def _choice(word: str, choices: Mapping[str, T]) -> T:
    if word not in choices:
        raise GreengateError(
            f"`{word}` is not understood here." if word else "A word is missing.", nearest(word, choices)
        )
    return choices[word]


PROFILE_COMMANDS: Mapping[str, Handler] = {
    "refresh": _refresh,
    "set": _set,
    **{str(grant): _granting(grant) for grant in Grant},
    "verify": _switch,
    "config": _config,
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
}
