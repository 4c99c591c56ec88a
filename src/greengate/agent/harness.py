"""What a session needs from the program that runs the agent, and what it hears from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from greengate.errors import GreengateError
from greengate.process import Cancellation
from greengate.values import frozen


class Access(Enum):
    #: It cannot change a file.
    READ = auto()
    #: It changes the file that it names.
    WRITE = auto()
    #: It may change anything: a shell, or a tool that we do not know.
    ANY = auto()


@frozen
class ToolUse:
    access: Access
    #: The file or folder that it names, absolute.
    path: Path | None = None
    #: Its line for the shell, and the folder that runs it.
    command: str = ""
    folder: Path | None = None
    #: Its output lists files: a grep or a find.
    searches: bool = False
    #: The id of the call in the transcript, where the harness can put a system message after it.
    call_id: str = ""


@dataclass
class Harness:
    """The way to the user while one event is handled. This one has nobody to tell or ask."""

    trusted: bool = True
    #: False where no person sits at a terminal.
    interactive: bool = True
    cancellation: Cancellation = field(default_factory=Cancellation)
    #: The active model takes a system message in the middle of a conversation.
    takes_system_messages: bool = False
    #: The most characters that one event can add to the context.
    room: int | None = None
    #: The AGENTS.md of its own folder and those above are its to load, or to leave out if the user says so.
    loads_folder_files: bool = False
    #: It loads CLAUDE.md and .claude/rules by itself.
    is_claude_code: bool = False
    #: In a project with no CLAUDE.md it loads AGENTS.md instead: at the start, and with each file that it reads.
    falls_back_on_agents_md: bool = False

    def require_trust(self) -> None:
        if not self.trusted:
            raise GreengateError(
                "This project is not trusted, so none of its checks may run.", "Trust it in pi."
            )

    def tell(self, text: str, *, warning: bool = False) -> None:
        """Say something to the user, and not to the agent."""

    def confirm(self, question: str, details: str) -> bool | None:
        """None where it went unanswered."""
        return None

    def show(self, status: str, failing: Sequence[str] = ()) -> None:
        """Set the status line, and the list of failing checks."""

    def fail(self, exit_code: int) -> None:
        """Have a run with no user end with this code."""

    def conversation(self) -> str:
        """The conversation so far, as text."""
        return ""

    def complete(self, instructions: str, question: str) -> str:
        """The active model's whole reply."""
        raise GreengateError("No model is selected.")
