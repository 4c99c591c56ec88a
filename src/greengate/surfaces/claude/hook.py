"""`greengate hook claude`: one event of Claude Code's on stdin, and one JSON object on stdout."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from greengate.agent import profile
from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.session import Session, SessionState
from greengate.errors import GreengateError
from greengate.store import cache, places, trace
from greengate.surfaces import crash

Json = dict[str, Any]
_ACCESS = {
    **dict.fromkeys(("Read", "Grep", "Glob"), Access.READ),
    **dict.fromkeys(("Write", "Edit", "MultiEdit", "NotebookEdit"), Access.WRITE),
}


@dataclass
class _Claude(Harness):
    told: list[str] = field(default_factory=list)

    def tell(self, text: str, *, warning: bool = False) -> None:
        self.told.append(f"greengate: {text}")


def main(_arguments: Sequence[str]) -> int:
    """Always 0: Claude Code takes the exit code 2, which is ours for wrong usage, as an order to block."""
    claude, answer = _Claude(), Json()
    try:
        answer = _handled(_event(), claude)
    except GreengateError as error:
        claude.tell(f"The agent's work is unverified. {error}")
    except Exception as error:
        claude.tell(crash.explained(error))
    print(json.dumps(answer | ({"systemMessage": "\n".join(claude.told)} if claude.told else {})))
    return 0


def _event() -> Json:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict) or not all(
        isinstance(event.get(key), str) for key in ("session_id", "cwd", "hook_event_name")
    ):
        raise GreengateError(
            "The hook's input is no JSON object with `session_id`, `cwd` and `hook_event_name`.",
            "Claude Code calls this hook; `greengate install claude` sets it up.",
        )
    return event


def _handled(event: Json, claude: _Claude) -> Json:
    folder = Path(os.environ.get("CLAUDE_PROJECT_DIR") or event["cwd"])
    key, name = cache.digest(event["session_id"]), event["hook_event_name"]
    # The hooks of tools that run side by side do so too.
    with trace.span("claude", method=name), FileLock(places.cache("sessions") / f"{key}.lock"):
        state = cache.load("sessions", key, SessionState)
        if state is None and name == "Stop":
            claude.tell("The agent's work is unverified: the start of this task was not recorded.")
        session = Session(folder, state)
        try:
            return _answer(session, name, event, claude)
        finally:
            cache.save("sessions", key, session.state)


def _answer(session: Session, name: str, event: Json, claude: _Claude) -> Json:
    if name == "SessionStart" and (text := session.system_prompt(claude)):
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": profile.tagged(text)}}
    if name == "Stop" and (message := session.stopped(claude)):
        return {"decision": "block", "reason": message}
    if name == "UserPromptSubmit":
        session.prompted()
    elif name == "PreToolUse":
        session.before_tool(_use(event), claude)
    elif name == "PostToolUse":
        session.after_tool(_use(event))
    return {}


def _use(event: Json) -> ToolUse:
    given, folder = event.get("tool_input"), Path(event["cwd"])
    texts = {k: v for k, v in given.items() if isinstance(v, str)} if isinstance(given, dict) else {}
    path = texts.get("file_path") or texts.get("notebook_path")
    return ToolUse(
        _ACCESS.get(str(event.get("tool_name")), Access.ANY),
        folder / path if path and "\0" not in path else None,
        texts.get("command", ""),
        folder,
    )
