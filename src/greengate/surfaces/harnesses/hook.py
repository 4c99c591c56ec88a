"""`greengate hook HARNESS [EVENT]`: one event on stdin, and one JSON object on stdout."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from greengate.agent import notices, profile
from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.instructions.ledger import Ledger
from greengate.agent.session import Session
from greengate.agent.state import SessionState
from greengate.errors import GreengateError
from greengate.store import cache, places, trace
from greengate.surfaces import crash
from greengate.surfaces.harnesses.entries import HARNESSES, Entry, Json, is_installed

_SEARCHES = ("grep", "glob", "rg", "grep_search", "search_file_content")
#: By the names of all the harnesses' tools, in lower case. Any other may change anything.
_ACCESS = {
    **dict.fromkeys(("read", "read_file", "view", *_SEARCHES), Access.READ),
    **dict.fromkeys(
        ("write", "edit", "multiedit", "notebookedit", "write_file", "replace", "create"), Access.WRITE
    ),
}
#: Other harnesses' names for the fields of an event.
_FIELDS = {
    "session_id": ("sessionId", "conversation_id"),
    "tool_name": ("toolName",),
    "tool_input": ("toolArgs",),
    "tool_response": ("toolResult", "tool_result", "tool_output"),
}
#: The oldest version that was seen to. Under an older one, a second copy does less harm than none.
_READS_AGENTS_MD = (2, 1, 358)


@dataclass
class _Caller(Harness):
    entry: Entry = HARNESSES["claude"]
    told: list[str] = field(default_factory=list)
    room: int | None = 9_500  # Of Claude Code's 10,000, since tags and warnings are added.

    def tell(self, text: str, *, warning: bool = False) -> None:
        self.told.append(f"greengate: {text}")


def main(name: str, arguments: Sequence[str]) -> int:
    """Always 0: a harness takes the exit code 2, which is ours for wrong usage, as an order to block."""
    caller, answer = _Caller(entry=HARNESSES[name]), Json()
    try:
        event = _event(name, arguments)
        folder = Path((name == "claude" and os.environ.get("CLAUDE_PROJECT_DIR")) or event["cwd"])
        real = _really_called_by(event) if name == "claude" else name
        caller.entry, caller.is_claude_code = HARNESSES[real], real == "claude"
        caller.falls_back_on_agents_md = real == "claude" and _version() >= _READS_AGENTS_MD
        caller.loads_folder_files = real in ("codex", "copilot", "cursor")
        if real == name or not is_installed(real, folder):  # Otherwise its own hook hears the event too.
            answer = _handled(event, folder, caller)
    except GreengateError as error:
        caller.tell(notices.unverified(error))
    except Exception as error:
        caller.tell(crash.explained(error))
    print(json.dumps(answer | ({"systemMessage": "\n".join(caller.told)} if caller.told else {})))
    return 0


def _really_called_by(event: Json) -> str:
    """Copilot and Cursor also run the hooks in Claude Code's settings."""
    if "workspace_roots" in event:
        return "cursor"
    return "copilot" if os.environ.get("COPILOT_CLI") and "timestamp" in event else "claude"


def _version() -> tuple[int, ...]:
    """Empty if it does not say."""
    found = re.match(r"claude-code_(\d+)-(\d+)-(\d+)", os.environ.get("AI_AGENT", ""))
    return tuple(map(int, found.groups())) if found else ()


def _event(name: str, arguments: Sequence[str]) -> Json:
    """The event, with Claude Code's names for it and for its fields."""
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    event = event if isinstance(event, dict) else {}
    for ours, theirs in _FIELDS.items():
        event.setdefault(ours, next((event[each] for each in theirs if each in event), None))
    roots = event.get("workspace_roots")
    event["cwd"] = event.get("cwd") or (roots[0] if roots and isinstance(roots, list) else None)
    said = arguments[0] if arguments else event.get("hook_event_name")
    known = {theirs: ours for entry in HARNESSES.values() for ours, (theirs, _) in entry.events.items()}
    event["hook_event_name"] = known.get(said, said) if isinstance(said, str) else None
    if not all(isinstance(event.get(key), str) for key in ("session_id", "cwd", "hook_event_name")):
        raise GreengateError(
            "The hook's input is not a JSON object with `session_id`, `cwd` and `hook_event_name`.",
            f"{HARNESSES[name].title} calls this hook; `greengate install {name}` sets it up.",
        )
    return event


def _handled(event: Json, folder: Path, caller: _Caller) -> Json:
    key, name = cache.digest(event["session_id"]), event["hook_event_name"]
    # The hooks of tools that run side by side do so too.
    with trace.span("harness", method=name), FileLock(places.cache("sessions") / f"{key}.lock"):
        state = cache.load("sessions", key, SessionState)
        if state is None and name == "Stop":
            caller.tell(notices.unverified("The start of this task was not recorded."))
        session = Session(folder, state)
        # A subagent shares the task, but has a context of its own.
        own, subagent = session.state.ledger, event.get("agent_id") and cache.digest(key, event["agent_id"])
        if subagent:
            session.state.ledger = cache.load("sessions", subagent, Ledger) or Ledger(own.options)
        try:
            return _answer(session, name, event, caller)
        finally:
            if subagent:
                cache.save("sessions", subagent, session.state.ledger)
                session.state.ledger = own
            cache.save("sessions", key, session.state)


def _answer(session: Session, name: str, event: Json, caller: _Caller) -> Json:
    entry, text = caller.entry, ""
    own_name = entry.events.get(name, (name,))[0]
    if name == "Stop" and event.get("status", "completed") != "completed":
        session.settled(caller)
    elif name == "Stop" and (message := session.loop.stopped(caller)):
        return entry.send_back(message)
    elif name == "SessionStart":
        text = _opening(session, event.get("source"), caller)
    elif name == "UserPromptSubmit":
        session.prompted(str(event.get("prompt") or ""))
    elif name == "PreToolUse" and (held := session.before_tool(_use(event), caller)).refusal:
        return entry.refuse_tool(own_name, f"{held.refusal}\n\n{held.text}".strip())
    elif name in ("PostToolUse", "PostToolUseFailure"):
        output = "\n".join(_texts([event["tool_response"], event.get("error")]))
        text = session.after_tool(_use(event), caller, output, failed=name != "PostToolUse").text
    return entry.add_context(own_name, text) if text else {}


def _opening(session: Session, source: object, caller: _Caller) -> str:
    """What was given at the start is part of the conversation here, so a compaction takes it too."""
    carried = ""
    if source == "compact":
        carried = session.guide(caller).compacted((caller.room or 0) // 2)
        caller.room = (caller.room or 0) - len(carried)
    elif source != "resume":
        session.state.ledger = Ledger()
    sections = [profile.tagged(text, tag) for tag, text in session.opening(caller).items()]
    return "\n".join([*sections, carried]).strip()


def _texts(value: object) -> list[str]:
    """Every string in a tool's response, whose shape differs from tool to tool."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for each in inner for text in _texts(each)]


def _use(event: Json) -> ToolUse:
    given, folder, tool = event["tool_input"], Path(event["cwd"]), str(event["tool_name"]).lower()
    with suppress(ValueError):
        given = json.loads(given) if isinstance(given, str) else given
    texts = {k: v for k, v in given.items() if isinstance(v, str)} if isinstance(given, dict) else {}
    path = texts.get("file_path") or texts.get("notebook_path") or texts.get("path")
    return ToolUse(
        _ACCESS.get(tool, Access.ANY),
        folder / path if path and "\0" not in path else None,
        texts.get("command", ""),
        folder,
        searches=tool in _SEARCHES,
    )
