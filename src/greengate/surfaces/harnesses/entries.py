"""What differs between the harnesses: the names of their events, and the shapes of settings and replies."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from greengate.values import frozen

Json = dict[str, Any]
#: Past it a harness lets the agent stop unchecked, so it must outlast the checks' own timeouts.
_SECONDS = 1800


def _nested(event: str, **fields: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


@frozen
class Entry:
    title: str
    #: The project's settings file, and the user's with the variable that moves its folder.
    file: str
    user_file: str
    home_variable: str
    #: Its name for each event that it has, by Claude Code's, with the tools for which the event is wanted.
    events: Mapping[str, tuple[str, str]]
    #: One hook in its settings, given the command.
    hook: Callable[[str], Json] = lambda command: {"type": "command", "command": command, "timeout": _SECONDS}
    #: True where the file has a `version`, and lists each event's hooks without groups.
    is_flat: bool = False
    #: What the user must do before the hooks run.
    trust: str = ""
    send_back: Callable[[str], Json] = lambda text: {"decision": "block", "reason": text}
    add_context: Callable[[str, str], Json] = lambda event, text: _nested(event, additionalContext=text)
    refuse_tool: Callable[[str, str], Json] = lambda event, text: _nested(
        event, permissionDecision="deny", permissionDecisionReason=text
    )


HARNESSES: Mapping[str, Entry] = {
    "claude": Entry(
        "Claude Code",
        ".claude/settings.json",
        "~/.claude/settings.json",
        "CLAUDE_CONFIG_DIR",
        {
            "SessionStart": ("SessionStart", ""),
            "UserPromptSubmit": ("UserPromptSubmit", ""),
            "PreToolUse": ("PreToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|mcp__.*"),
            "PostToolUse": (
                "PostToolUse",
                "Read|Grep|Glob|Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell",
            ),
            "PostToolUseFailure": ("PostToolUseFailure", "Bash|PowerShell"),
            "Stop": ("Stop", ""),
        },
    ),
    "codex": Entry(
        "Codex",
        ".codex/hooks.json",
        "~/.codex/hooks.json",
        "CODEX_HOME",
        {
            name: (name, "")
            for name in ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
        },
        trust="Start `codex` here and approve the new hooks. Until then `codex exec` skips them without a word.",
    ),
    "gemini": Entry(
        "Gemini",
        ".gemini/settings.json",
        "~/.gemini/settings.json",
        "",
        {
            "SessionStart": ("SessionStart", ""),
            "UserPromptSubmit": ("BeforeAgent", ""),
            "PreToolUse": ("BeforeTool", ""),
            "PostToolUse": ("AfterTool", ""),
            "Stop": ("AfterAgent", ""),
        },
        hook=lambda command: {"type": "command", "command": command, "timeout": _SECONDS * 1000},
        trust="Start `gemini` here and trust the folder. With `-p`, set GEMINI_CLI_TRUST_WORKSPACE=true.",
        refuse_tool=lambda _event, text: {"decision": "deny", "reason": text},
    ),
    "copilot": Entry(
        "Copilot",
        ".github/hooks/greengate.json",
        "~/.copilot/hooks/greengate.json",
        "COPILOT_HOME",
        {
            "SessionStart": ("sessionStart", ""),
            "UserPromptSubmit": ("userPromptSubmitted", ""),
            "PreToolUse": ("preToolUse", ""),
            "PostToolUse": ("postToolUse", ""),
            "Stop": ("agentStop", ""),
        },
        hook=lambda command: {
            "type": "command",
            "bash": command,
            "powershell": command,
            "timeoutSec": _SECONDS,
        },
        is_flat=True,
        trust="Start `copilot` here and trust the folder. Until then `copilot -p` skips the hooks without a word.",
        add_context=lambda _event, text: {"additionalContext": text},
        refuse_tool=lambda _event, text: {"permissionDecision": "deny", "permissionDecisionReason": text},
    ),
    "cursor": Entry(
        "Cursor",
        ".cursor/hooks.json",
        "~/.cursor/hooks.json",
        "",
        {
            "SessionStart": ("sessionStart", ""),
            "UserPromptSubmit": ("beforeSubmitPrompt", ""),
            "PreToolUse": ("preToolUse", ""),
            "PostToolUse": ("postToolUse", ""),
            "Stop": ("stop", ""),
        },
        # Its own limit of five follow-ups would end a task before our last message.
        hook=lambda command: {"command": command, "timeout": _SECONDS, "loop_limit": 20},
        is_flat=True,
        trust="Cursor runs a project's hooks once you trust the workspace.",
        send_back=lambda text: {"followup_message": text},
        add_context=lambda _event, text: {"additional_context": text},
        refuse_tool=lambda _event, text: {"permission": "deny", "agent_message": text},
    ),
}


def user_file(name: str) -> Path:
    entry = HARNESSES[name]
    moved = entry.home_variable and os.environ.get(entry.home_variable)
    return Path(moved, *Path(entry.user_file).parts[2:]) if moved else Path(entry.user_file).expanduser()


def is_installed(name: str, folder: Path) -> bool:
    files = (user_file(name), *(each / HARNESSES[name].file for each in (folder, *folder.parents)))
    return any(file.is_file() and f" hook {name}".encode() in file.read_bytes() for file in files)
