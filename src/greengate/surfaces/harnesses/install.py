"""`greengate install` and `uninstall` for each harness that has hooks."""

from __future__ import annotations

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
from greengate.surfaces.harnesses.entries import HARNESSES, user_file
from greengate.surfaces.json_settings import JsonSettings
from greengate.surfaces.pi import bundle


def command(verb: str, name: str) -> click.Command:
    entry = HARNESSES[name]
    does = f"Add greengate's hooks to {entry.title}, in this project's {entry.file}."
    does = does if verb == "install" else f"Remove greengate's hooks from {entry.title}."

    @click.command(name, help=f"{does}\n\n\b\nExample:\n  greengate {verb} {name}")
    @click.option(
        "--local",
        is_flag=True,
        hidden=name != "claude",
        help="In .claude/settings.local.json, which is yours alone.",
    )
    @click.option("--user", is_flag=True, help="In your own settings, for every project.")
    @in_folder
    def made(local: bool, user: bool) -> None:
        if local and user:
            raise click.UsageError("--local and --user exclude each other.")
        if local and name != "claude":
            raise click.UsageError(f"{entry.title} has no private settings for one project. Use --user.")
        path = user_file(name) if user else open_repository(Path()).root / entry.file
        settings = JsonSettings(path.with_name("settings.local.json") if local else path)
        skill = path.parent / "skills/greengate/SKILL.md" if name == "claude" and not local else None
        if verb == "install":
            # The project's file is shared, so it cannot hold a path of this machine.
            _install(name, settings, skill, bundle.own_command() if local or user else "greengate")
        else:
            _uninstall(name, settings, skill)

    return made


def _install(name: str, settings: JsonSettings, skill: Path | None, program: str) -> None:
    entry = HARNESSES[name]
    _remove_hooks(name, settings)
    if entry.is_flat:
        settings.values.setdefault("version", 1)
    hooks = settings.part(settings.values, "hooks", dict)
    for event, matcher in entry.events.values():
        # Some do not say which event it is.
        hook = entry.hook(system.quote([program, "hook", name, *([event] if entry.is_flat else [])]))
        settings.part(hooks, event, list).append(
            hook if entry.is_flat else {"matcher": matcher, "hooks": [hook]}
        )
    settings.save()
    if skill and not skill.exists():
        with changing(skill):
            skill.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundle.SKILL, skill)
    click.echo(f"Installed for {entry.title} in {settings.path}. It takes effect in the next session.")
    if entry.trust:
        click.echo(entry.trust)
    if not shutil.which(program):
        own = "--local" if name == "claude" else "--user"
        click.echo(
            f"The hooks need `greengate` on PATH. With {own} they use its full path instead.", err=True
        )


def _uninstall(name: str, settings: JsonSettings, skill: Path | None) -> None:
    _remove_hooks(name, settings)
    removed = settings.save()
    with suppress(OSError):
        if removed and settings.values in ({}, {"version": 1}) and not settings.path.is_symlink():
            settings.path.unlink()
        if skill and skill.read_bytes() == bundle.SKILL.read_bytes():  # An edited one is the user's.
            skill.unlink()
        for folder in skill.parents[:3] if skill else (settings.path.parent,) * removed:
            folder.rmdir()
    click.echo(f"Removed from {settings.path}." if removed else f"It is not installed in {settings.path}.")


def _remove_hooks(name: str, settings: JsonSettings) -> None:
    """Take ours out, and with them the groups and events that held nothing else."""
    if not settings.values.get("hooks"):
        return

    def is_ours(hook: Any) -> bool:
        line = hook.get("command") or hook.get("bash") if isinstance(hook, dict) else None
        return bool(re.search(rf"greengate(\.exe)?[\"']? hook {name}( \w+)?$", str(line)))

    hooks = settings.part(settings.values, "hooks", dict)
    for event in [event for event, _ in HARNESSES[name].events.values() if hooks.get(event)]:
        listed = settings.part(hooks, event, list)
        for group in [each for each in listed if isinstance(each, dict) and "hooks" in each]:
            inner = settings.part(group, "hooks", list)
            if any(map(is_ours, inner)):
                inner[:] = (hook for hook in inner if not is_ours(hook))
                if not inner:
                    listed.remove(group)
        listed[:] = (hook for hook in listed if not is_ours(hook))
        if not listed:
            del hooks[event]
    if not hooks:
        del settings.values["hooks"]
