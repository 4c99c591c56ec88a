"""`greengate hook claude`: one event of Claude Code's on stdin, and one JSON object on stdout."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from greengate.agent import notices, profile
from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.instructions.ledger import Ledger
from greengate.agent.session import Session
from greengate.agent.state import SessionState
from greengate.errors import GreengateError
from greengate.store import cache, places, trace
from greengate.surfaces import crash

Json = dict[str, Any]
_ACCESS = {
    **dict.fromkeys(("Read", "Grep", "Glob"), Access.READ),
    **dict.fromkeys(("Write", "Edit", "MultiEdit", "NotebookEdit"), Access.WRITE),
}
#: The oldest version that was seen to. Under an older one, a second copy does less harm than none.
_READS_AGENTS_MD = (2, 1, 358)


@dataclass
class _Claude(Harness):
    told: list[str] = field(default_factory=list)
    room: int | None = 9_500  # Of its 10,000, since tags and warnings are added.
    is_claude_code: bool = True

    def tell(self, text: str, *, warning: bool = False) -> None:
        self.told.append(f"greengate: {text}")


def main(_arguments: Sequence[str]) -> int:
    """Always 0: Claude Code takes the exit code 2, which is ours for wrong usage, as an order to block."""
    claude, answer = _Claude(falls_back_on_agents_md=_version() >= _READS_AGENTS_MD), Json()
    try:
        answer = _handled(_event(), claude)
    except GreengateError as error:
        claude.tell(notices.unverified(error))
    except Exception as error:
        claude.tell(crash.explained(error))
    print(json.dumps(answer | ({"systemMessage": "\n".join(claude.told)} if claude.told else {})))
    return 0


def _version() -> tuple[int, ...]:
    """Empty if it does not say."""
    found = re.match(r"claude-code_(\d+)-(\d+)-(\d+)", os.environ.get("AI_AGENT", ""))
    return tuple(map(int, found.groups())) if found else ()


def _event() -> Json:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict) or not all(
        isinstance(event.get(key), str) for key in ("session_id", "cwd", "hook_event_name")
    ):
        raise GreengateError(
            "The hook's input is not a JSON object with `session_id`, `cwd` and `hook_event_name`.",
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
            claude.tell(notices.unverified("The start of this task was not recorded."))
        session = Session(folder, state)
        # A subagent shares the task, but has a context of its own.
        own, subagent = session.state.ledger, event.get("agent_id") and cache.digest(key, event["agent_id"])
        if subagent:
            session.state.ledger = cache.load("sessions", subagent, Ledger) or Ledger(own.options)
        try:
            return _answer(session, name, event, claude)
        finally:
            if subagent:
                cache.save("sessions", subagent, session.state.ledger)
                session.state.ledger = own
            cache.save("sessions", key, session.state)


def _answer(session: Session, name: str, event: Json, claude: _Claude) -> Json:
    if name == "SessionStart":
        return _adding(name, _opening(session, event.get("source"), claude))
    if name == "Stop" and (message := session.loop.stopped(claude)):
        return {"decision": "block", "reason": message}
    if name == "UserPromptSubmit":
        session.prompted(str(event.get("prompt") or ""))
    elif name == "PreToolUse":
        if (held := session.before_tool(_use(event), claude)).refusal:
            reason = f"{held.refusal}\n\n{held.text}".strip()
            denial = {"hookEventName": name, "permissionDecision": "deny", "permissionDecisionReason": reason}
            return {"hookSpecificOutput": denial}
    elif name in ("PostToolUse", "PostToolUseFailure"):
        output, failed = "\n".join(_texts(event.get("tool_response"))), name != "PostToolUse"
        return _adding(name, session.after_tool(_use(event), claude, output, failed=failed).text)
    return {}


def _opening(session: Session, source: object, claude: _Claude) -> str:
    """What was given at the start is part of the conversation here, so a compaction takes it too."""
    carried = ""
    if source == "compact":
        carried = session.guide(claude).compacted((claude.room or 0) // 2)
        claude.room = (claude.room or 0) - len(carried)
    elif source != "resume":
        session.state.ledger = Ledger()
    sections = [profile.tagged(text, tag) for tag, text in session.opening(claude).items()]
    return "\n".join([*sections, carried]).strip()


def _adding(name: str, text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else {}


def _texts(value: object) -> list[str]:
    """Every string in a tool's response, whose shape differs from tool to tool."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for each in inner for text in _texts(each)]


def _use(event: Json) -> ToolUse:
    given, folder = event.get("tool_input"), Path(event["cwd"])
    texts = {k: v for k, v in given.items() if isinstance(v, str)} if isinstance(given, dict) else {}
    path = texts.get("file_path") or texts.get("notebook_path") or texts.get("path")
    return ToolUse(
        _ACCESS.get(str(event.get("tool_name")), Access.ANY),
        folder / path if path and "\0" not in path else None,
        texts.get("command", ""),
        folder,
        searches=event.get("tool_name") in ("Grep", "Glob"),
    )
