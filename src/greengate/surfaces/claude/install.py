"""`greengate install claude` and `uninstall claude`."""

from __future__ import annotations

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from greengate import system
from greengate.commands.files import changing
from greengate.repo.gitpython import open_repository
from greengate.surfaces.cli.main import in_folder
from greengate.surfaces.json_settings import JsonSettings
from greengate.surfaces.pi import bundle

#: Each event, and the tools for which it is wanted.
_EVENTS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|mcp__.*",
    "PostToolUse": "Read|Grep|Glob|Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell",
    "PostToolUseFailure": "Bash|PowerShell",
    "Stop": "",
}
#: Past it Claude Code lets the agent stop unchecked, so it must outlast the checks' own timeouts.
_TIMEOUT_SECONDS = 1800

_local = click.option("--local", is_flag=True, help="In .claude/settings.local.json, which is yours alone.")
_user = click.option("--user", is_flag=True, help="In your own settings, for every project.")


@click.command()
@_local
@_user
@in_folder
def install(local: bool, user: bool) -> None:
    """Add hooks and a skill to Claude Code, in this project's .claude folder.

    \b
    Example:
      greengate install claude --local
    """
    settings, skill = _places(local, user)
    # The project's file is shared, so it cannot hold a path of this machine.
    program = bundle.own_command() if local or user else "greengate"
    hook = {
        "type": "command",
        "command": system.quote([program, "hook", "claude"]),
        "timeout": _TIMEOUT_SECONDS,
    }
    _remove_hooks(settings)
    hooks = settings.part(settings.values, "hooks", dict)
    for event, matcher in _EVENTS.items():
        settings.part(hooks, event, list).append({"matcher": matcher, "hooks": [hook]})
    settings.save()
    if not local and not skill.exists():
        with changing(skill):
            skill.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundle.SKILL, skill)
    click.echo(f"Installed for Claude Code in {settings.path}. It takes effect in the next session.")
    if not shutil.which(program):
        click.echo(
            "The hooks need `greengate` on PATH. With --local they use its full path instead.", err=True
        )


@click.command()
@_local
@_user
@in_folder
def uninstall(local: bool, user: bool) -> None:
    """Remove the hooks and the skill from Claude Code.

    \b
    Example:
      greengate uninstall claude
    """
    settings, skill = _places(local, user)
    _remove_hooks(settings)
    removed = settings.save()
    with suppress(OSError):
        if removed and not settings.values and not settings.path.is_symlink():
            settings.path.unlink()
        if not local and skill.read_bytes() == bundle.SKILL.read_bytes():  # An edited one is the user's.
            skill.unlink()
            for folder in skill.parents[:3]:
                folder.rmdir()
    click.echo(f"Removed from {settings.path}." if removed else f"It is not installed in {settings.path}.")


def _places(local: bool, user: bool) -> tuple[JsonSettings, Path]:
    if local and user:
        raise click.UsageError("--local and --user exclude each other.")
    own = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
    folder = own if user else open_repository(Path()).root / ".claude"
    name = "settings.local.json" if local else "settings.json"
    return JsonSettings(folder / name), folder / "skills/greengate/SKILL.md"


def _remove_hooks(settings: JsonSettings) -> None:
    """Take ours out, and with them the groups and events that held nothing else."""
    if not settings.values.get("hooks"):
        return
    hooks = settings.part(settings.values, "hooks", dict)
    for event in [event for event in _EVENTS if hooks.get(event)]:
        groups = settings.part(hooks, event, list)
        for group in [each for each in groups if isinstance(each, dict) and "hooks" in each]:
            entries = settings.part(group, "hooks", list)
            if any(map(_is_ours, entries)):
                entries[:] = (entry for entry in entries if not _is_ours(entry))
                if not entries:
                    groups.remove(group)
        if not groups:
            del hooks[event]
    if not hooks:
        del settings.values["hooks"]


def _is_ours(entry: Any) -> bool:
    command = entry.get("command") if isinstance(entry, dict) else None
    return bool(re.search(r"greengate(\.exe)?[\"']? hook claude$", str(command)))
