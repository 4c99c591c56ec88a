"""`greengate hook pi`: the process that lives as long as a pi session, and answers its events."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from greengate.agent.commands import COMMANDS
from greengate.agent.harness import Access, ToolUse
from greengate.agent.session import Session
from greengate.agent.tools import TOOLS
from greengate.errors import CancelledError, GreengateError
from greengate.model import Stage, Status
from greengate.store import trace
from greengate.surfaces import crash
from greengate.surfaces.pi import bundle
from greengate.surfaces.pi.channel import Channel, Json, Pi

_ACCESS = {
    **dict.fromkeys(("read", "grep", "find", "ls", *TOOLS), Access.READ),
    **dict.fromkeys(("write", "edit"), Access.WRITE),
}


def main(_arguments: Sequence[str]) -> int:
    channel, session = Channel(), Session(Path.cwd(), warms=True)
    pending: dict[int, Pi] = {}

    def serve(request: Json, pi: Pi) -> None:
        channel.send({"id": pi.request, **_answer(session, pi, request["method"], request["params"])})
        del pending[pi.request]

    with ThreadPoolExecutor(max_workers=32) as workers:
        try:
            for message in channel.messages():
                if "method" in message:
                    pi = pending[message["id"]] = Pi(
                        channel=channel, request=message["id"], **message["context"]
                    )
                    workers.submit(serve, message, pi)
                elif cancelled := pending.get(message["cancel"]):
                    cancelled.cancellation.cancel()
        finally:
            for pi in list(pending.values()):
                pi.cancellation.cancel()
            session.close()
    return 0


def _answer(session: Session, pi: Pi, method: str, params: Json) -> Json:
    """An `error` is for the extension to show: to the agent if it called a tool, else to the user."""
    try:
        with trace.span("pi", method=method):
            return {"result": _METHODS[method](session, pi, params)}
    except CancelledError:
        return {"error": "The checks were cancelled."}
    except GreengateError as error:
        return {"error": str(error)}
    except Exception as error:
        if session.settings.blocks_incomplete(Stage.AGENT):
            pi.fail(Status.INCOMPLETE.exit_code)
        return {"error": crash.explained(error)}


def _start(_session: Session, pi: Pi, params: Json) -> Json:
    if bundle.bring_up_to_date(Path(params["package"])):
        pi.tell("Its pi extension was brought up to date. `/reload` loads it.")
    return {
        "tools": [
            {"name": name, "description": tool.description, "parameters": tool.schema}
            for name, tool in TOOLS.items()
        ],
        "commands": [
            {"name": name, "description": command.description, "words": command.words}
            for name, command in COMMANDS.items()
        ],
    }


def _before_agent_start(session: Session, pi: Pi, params: Json) -> Json:
    if not params["ours"]:
        session.prompted()
    text = session.system_prompt(pi, [Path(path) for path in params["loaded"]])
    return {
        "sections": {"project_profile": text} if text else {},
        "strict": session.settings.blocks_incomplete(Stage.AGENT),
    }


def _use(session: Session, params: Json) -> ToolUse:
    path, command = (params["input"].get(key) for key in ("path", "command"))
    named = isinstance(path, str) and "\0" not in path
    return ToolUse(
        _ACCESS.get(params["tool"], Access.ANY),
        session.folder / os.path.expanduser(path.removeprefix("@")) if named else None,
        command if isinstance(command, str) else "",
    )


def _tool_call(session: Session, pi: Pi, params: Json) -> Json:
    use = _use(session, params)
    session.before_tool(use, pi)
    # Each event costs a round trip, so the two that follow are sent only where they are wanted.
    return {"wants_result": bool(use.command), "wants_turn_end": session.notes_turns}


def _tool_result(session: Session, _pi: Pi, params: Json) -> Json:
    session.after_tool(_use(session, params))
    return {}


def _turn_end(session: Session, pi: Pi, _params: Json) -> Json:
    return {"message": session.turn_ended(pi)}


def _agent_end(session: Session, pi: Pi, params: Json) -> Json:
    # After an error pi may try again, and a queued message goes on with the same task.
    finished = params["stop_reason"] not in ("error", "aborted") and not params["queued"]
    return {"message": session.stopped(pi) if finished else None}


def _agent_settled(session: Session, _pi: Pi, _params: Json) -> Json:
    session.interrupted()  # A task that reached its end has left nothing to interrupt.
    return {}


def _tool(session: Session, pi: Pi, params: Json) -> Json:
    return {"text": TOOLS[params["name"]].run(session, pi, params["input"])}


def _command(session: Session, pi: Pi, params: Json) -> Json:
    reply = COMMANDS[params["name"]].run(session, pi, params["typed"].strip())
    if reply.to_user:
        pi.tell(reply.to_user)
    return {"message": reply.to_agent}


_METHODS: Mapping[str, Callable[[Session, Pi, Json], Json]] = {
    "start": _start,
    "before_agent_start": _before_agent_start,
    "tool_call": _tool_call,
    "tool_result": _tool_result,
    "turn_end": _turn_end,
    "agent_end": _agent_end,
    "agent_settled": _agent_settled,
    "tool": _tool,
    "command": _command,
}
