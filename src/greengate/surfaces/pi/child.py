"""`greengate hook pi`: the process that lives as long as a pi session, and answers its events."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from greengate.agent import notices
from greengate.agent.commands import COMMANDS
from greengate.agent.harness import Access, ToolUse
from greengate.agent.instructions.delivery import Delivery
from greengate.agent.instructions.ledger import Ledger
from greengate.agent.memory import actions
from greengate.agent.session import Session
from greengate.agent.tools import TOOLS
from greengate.errors import CancelledError, GreengateError
from greengate.model import Stage, Status
from greengate.store import cache, pruning, trace
from greengate.surfaces import crash
from greengate.surfaces.pi import bundle
from greengate.surfaces.pi.channel import Channel, Json, Pi

_ACCESS = {
    **dict.fromkeys(("read", "grep", "find", "ls", *TOOLS), Access.READ),
    **dict.fromkeys(("write", "edit"), Access.WRITE),
}
#: The results of a batch arrive side by side.
_delivering = threading.Lock()


def main(_arguments: Sequence[str]) -> int:
    channel, session = Channel.of_this_process(), Session(Path.cwd(), warms=True)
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
            session.runs.close()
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


def _start(session: Session, pi: Pi, params: Json) -> Json:
    if bundle.bring_up_to_date(Path(params["package"])):
        pi.tell("Its pi extension was brought up to date. `/reload` loads it.")
    if problem := bundle.too_old(str(params.get("version", ""))):
        pi.tell(notices.unverified(problem), warning=True)
    pruning.prune_when_due()
    takes_notes = actions.are_offered(session)
    return {
        "tools": [
            {"name": name, "description": tool.description, "parameters": tool.schema}
            for name, tool in TOOLS.items()
            if takes_notes or not tool.writes_notes
        ],
        "commands": [
            {"name": name, "description": command.description, "words": command.words}
            for name, command in COMMANDS.items()
        ],
    }


def _before_agent_start(session: Session, pi: Pi, params: Json) -> Json:
    if not params["ours"]:
        session.prompted()
    return {
        "sections": session.opening(pi, [Path(path) for path in params["loaded"]]),
        "strict": session.settings.blocks_incomplete(Stage.AGENT),
    }


def _use(session: Session, params: Json) -> ToolUse:
    path, command = (params["input"].get(key) for key in ("path", "command"))
    named = isinstance(path, str) and "\0" not in path
    return ToolUse(
        _ACCESS.get(params["tool"], Access.ANY),
        session.folder / os.path.expanduser(path.removeprefix("@")) if named else None,
        command if isinstance(command, str) else "",
        searches=params["tool"] in ("grep", "find"),
        call_id=params["call_id"],
    )


def _tool_call(session: Session, pi: Pi, params: Json) -> Json:
    if params["opens_turn"]:
        session.state.ledger.in_flight.clear()
    answer = _delivered(session, lambda: session.before_tool(_use(session, params), pi))
    # Each event costs a round trip, so the end of a turn is sent only where it is wanted.
    return answer | {"wants_turn_end": session.loop.notes_turns}


def _tool_result(session: Session, pi: Pi, params: Json) -> Json:
    use = _use(session, params)
    return _delivered(session, lambda: session.after_tool(use, pi, params["output"], failed=params["failed"]))


def _delivered(session: Session, deliver: Callable[[], Delivery]) -> Json:
    ledger = session.state.ledger
    with _delivering:
        held = {real: each.digest for real, each in ledger.given.items()}
        delivery = deliver()
        changed = held != {real: each.digest for real, each in ledger.given.items()}
        return {
            "refusal": delivery.refusal,
            "text": delivery.text,
            **(_checkpoint(ledger) if changed else {}),
        }


def _checkpoint(ledger: Ledger) -> Json:
    """pi keeps the key in its transcript, so that a resumed or forked session knows what it was given."""
    key = os.urandom(16).hex()
    cache.save("sessions", key, ledger)
    return {"checkpoint": key, "messages": list(ledger.messages)}


def _branch(session: Session, _pi: Pi, params: Json) -> Json:
    """A ledger that is lost only has the instructions given again."""
    session.state.ledger = cache.load("sessions", str(params.get("checkpoint")), Ledger) or Ledger()
    return {"messages": session.state.ledger.messages}


def _compacted(session: Session, pi: Pi, _params: Json) -> Json:
    with _delivering:
        session.guide(pi).compacted()
        return _checkpoint(session.state.ledger)


def _turn_end(session: Session, pi: Pi, _params: Json) -> Json:
    return {"message": session.loop.turn_ended(pi)}


def _agent_end(session: Session, pi: Pi, params: Json) -> Json:
    if params["unheard"]:
        session.state.task.start_over()
    # After an error pi may try again, and a queued message goes on with the same task.
    finished = params["stop_reason"] not in ("error", "aborted") and not params["queued"]
    return {"message": session.loop.stopped(pi) if finished else None}


def _agent_settled(session: Session, pi: Pi, params: Json) -> Json:
    if params.get("unsent"):
        pi.tell(
            notices.unverified("The checks object to it, but pi did not send the agent back."), warning=True
        )
        if session.settings.blocks_incomplete(Stage.AGENT):
            pi.fail(Status.INCOMPLETE.exit_code)
    session.settled(pi)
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
    "branch": _branch,
    "compacted": _compacted,
    "turn_end": _turn_end,
    "agent_end": _agent_end,
    "agent_settled": _agent_settled,
    "tool": _tool,
    "command": _command,
}
