"""The MCP server."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from greengate import __version__, api
from greengate.agent import on_demand
from greengate.agent.commands import COMMANDS
from greengate.agent.harness import Harness
from greengate.agent.memory import actions
from greengate.agent.memory import file as memory_file
from greengate.agent.session import Session
from greengate.agent.tools import TOOLS
from greengate.errors import GreengateError
from greengate.report import json
from greengate.surfaces import crash

_RUN_CHECKS = TOOLS["run_checks"]
_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)

Directory = Annotated[str, Field(description="The project's folder; by default, where the server started.")]
TierWord = Annotated[
    str | None,
    Field(
        description=f"{_RUN_CHECKS.parameters['tier']['description']} One of: {', '.join(on_demand.TIER_WORDS)}."
    ),
]
Paths = Annotated[list[str] | None, Field(description=_RUN_CHECKS.parameters["paths"]["description"])]

server = MCPServer(
    "greengate",
    version=__version__,
    instructions="Call `profile` before working in a repository, `rules` before changing a file, and `run_checks` "
    "before saying that a change is done.",
    log_level="WARNING",
)


@server.tool(annotations=_READ_ONLY, structured_output=False)
async def detect(directory: Directory = ".") -> str:
    """List the repository's checks as JSON, with the evidence for each. Runs none of them."""
    return await _call(directory, lambda session, _: json.render_profile(api.detect(session.folder)))


@server.tool(annotations=_READ_ONLY, structured_output=False)
async def profile(directory: Directory = ".") -> str:
    """Describe the repository: its stack, commands, conventions, tests, generated code and notes. Runs nothing."""
    return await _profile(directory, "")


@server.tool(description=_RUN_CHECKS.description, structured_output=False)
async def run_checks(tier: TierWord = None, paths: Paths = None, directory: Directory = ".") -> str:
    return await _call(
        directory, lambda session, harness: on_demand.run_checks(session, harness, tier, paths or ())
    )


@server.tool(structured_output=False)
async def fix(paths: Paths = None, directory: Directory = ".") -> str:
    """Run the detected fixers and formatters on the changed files, or on these paths, then check again."""
    return await _call(directory, lambda session, harness: on_demand.fix(session, harness, paths or ()))


@server.tool(annotations=_READ_ONLY, structured_output=False)
async def rules(
    paths: Annotated[list[str] | None, Field(description="Files that you are about to work on.")] = None,
    loaded: Annotated[list[str] | None, Field(description="Instruction files that you have already.")] = None,
    directory: Directory = ".",
) -> str:
    """The instructions that cover these files. With no paths: those that are always on, and MEMORY.md."""
    return await _call(
        directory,
        lambda session, harness: on_demand.instructions(session, harness, paths or (), loaded or ()),
    )


@server.tool(annotations=_READ_ONLY, structured_output=False)
async def notes(directory: Directory = ".") -> str:
    """List all the notes on this repository, with their ids."""
    return await _profile(directory, "notes")


@server.tool(description=TOOLS["remember"].description, structured_output=False)
async def remember(text: str, evidence: str, directory: Directory = ".") -> str:
    return await _call(directory, lambda session, harness: actions.remember(session, harness, text, evidence))


@server.tool(description=TOOLS["forget_note"].description, structured_output=False)
async def forget_note(id: str, directory: Directory = ".") -> str:
    return await _call(directory, lambda session, harness: actions.forget_note(session, harness, id))


@server.tool(annotations=_READ_ONLY, structured_output=False)
async def history(directory: Directory = ".") -> str:
    """What tends to fail in this repository, and the trend of its known failures."""
    return await _profile(directory, "history")


@server.tool(structured_output=False)
async def update_memory(entries: str, directory: Directory = ".") -> str:
    """When the user asks: merge `- ` lines under `## Decisions`, `## Preferences` and `## Lessons` into MEMORY.md."""
    return await _call(directory, lambda session, _: memory_file.update(session.folder, entries))


@server.prompt(name="remember")
def distil() -> str:
    """Summarise this conversation in MEMORY.md."""
    return f"{memory_file.DISTIL} Pass the result to the `update_memory` tool."


async def _profile(directory: str, action: str) -> str:
    return await _call(
        directory, lambda session, harness: COMMANDS["profile"].run(session, harness, action).to_user
    )


async def _call(directory: str, work: Callable[[Session, Harness], str]) -> str:
    harness = Harness()
    try:
        return await asyncio.to_thread(work, Session(Path(directory).expanduser().absolute()), harness)
    except GreengateError as error:
        raise ToolError(str(error)) from None
    except Exception as error:
        raise ToolError(crash.explained(error)) from None
    finally:
        harness.cancellation.cancel()  # The client may have cancelled the call, or gone.
