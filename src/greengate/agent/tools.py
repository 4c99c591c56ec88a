"""The tools that the agent may call."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from greengate.agent import on_demand
from greengate.agent.harness import Harness
from greengate.agent.memory import actions
from greengate.agent.session import Session
from greengate.values import frozen


@frozen
class Tool:
    description: str
    #: A JSON Schema for each parameter. The harness validates the arguments.
    parameters: Mapping[str, Mapping[str, Any]]
    run: Callable[[Session, Harness, Mapping[str, Any]], str]
    required: tuple[str, ...] = ()
    #: It is offered only with `agent.agent_notes`.
    writes_notes: bool = False

    @property
    def schema(self) -> dict[str, Any]:
        return {"type": "object", "properties": self.parameters, "required": list(self.required)}


def _run_checks(session: Session, harness: Harness, given: Mapping[str, Any]) -> str:
    return on_demand.run_checks(session, harness, given.get("tier"), given.get("paths") or ())


TOOLS: Mapping[str, Tool] = {
    "run_checks": Tool(
        "Run the project's own checks (syntax, typecheck, lint; tests and build where the user allows them) "
        "and report what the current change broke. With no change, it reports every failure.",
        {
            "tier": {
                "type": "string",
                "enum": on_demand.TIER_WORDS,
                "description": "Only this tier; `fast` is the typecheck.",
            },
            "paths": {
                "type": "array",
                "items": {"type": "string"},
                "description": "Only these files or folders. In a folder of several repositories, name one.",
            },
        },
        _run_checks,
    ),
    "remember": Tool(
        "Save a fact about this project for later sessions: one that its files do not show and that cost effort to "
        "learn, such as a command that must run before another. Not for a task's progress, or for secrets.",
        {
            "text": {"type": "string", "description": "The fact, in a sentence or two."},
            "evidence": {"type": "string", "description": "How you know: what you ran, and what you saw."},
        },
        lambda session, harness, given: actions.remember(session, harness, given["text"], given["evidence"]),
        required=("text", "evidence"),
        writes_notes=True,
    ),
    "forget_note": Tool(
        "Remove an agent's note that has proved wrong.",
        {"id": {"type": "string", "description": "The note's id, as the profile shows it."}},
        lambda session, harness, given: actions.forget_note(session, harness, given["id"]),
        required=("id",),
        writes_notes=True,
    ),
}
