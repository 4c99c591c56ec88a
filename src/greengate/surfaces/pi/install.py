"""`greengate install pi` and `uninstall pi`."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

import click

from greengate import process, system
from greengate.agent.instructions.options import pi_folder
from greengate.errors import GreengateError
from greengate.repo.gitpython import open_repository
from greengate.surfaces.cli.main import in_folder
from greengate.surfaces.json_settings import JsonSettings
from greengate.surfaces.pi import bundle

_local = click.option("--local", is_flag=True, help="For this project alone, in its .pi/settings.json.")


@click.command()
@_local
@in_folder
def install(local: bool) -> None:
    """Add the extension and its skills to pi, for every project.

    They are copied to one folder in pi's own, which an upgrade of greengate or Python does not move.

    \b
    Example:
      greengate install pi
    """
    folder, settings, entries = _installation(local)
    if folder.exists() and any(folder.iterdir()) and not (folder / bundle.LAUNCHER).exists():
        raise GreengateError(
            f"{folder} already exists, and greengate did not create it.", "Move it away, and run again."
        )
    bundle.copy_to(folder)
    if not entries:
        settings.values["packages"].append(_from_home(folder) if local else f"./{folder.name}")
        settings.save()
    click.echo(f"Installed for pi in {folder}. It loads when pi next starts, or at `/reload`.")
    if local:
        click.echo(f"It is listed in {settings.path}, which pi reads once you trust the project.")
    program = shutil.which("pi")
    asked = process.ask([program, "--version"], Path(), os.environ) if program else None
    problem = (
        bundle.too_old(os.fsdecode(asked.stdout + asked.stderr)) if asked else "pi itself is not on PATH."
    )
    if problem:
        click.echo(problem, err=True)


@click.command()
@_local
@in_folder
def uninstall(local: bool) -> None:
    """Remove the extension and its skills from pi.

    \b
    Example:
      greengate uninstall pi
    """
    folder, settings, entries = _installation(local)
    if entries:
        settings.values["packages"] = [each for each in settings.values["packages"] if each not in entries]
        settings.save()
    if copied := not local and (folder / bundle.LAUNCHER).exists():  # Other projects may use the folder.
        system.remove_tree(folder)
    click.echo("Removed from pi." if entries or copied else f"It is not installed in {folder.parent}.")


def _from_home(folder: Path) -> str:
    """Written so, the entry also serves a colleague who has run `install pi --local`."""
    return (
        f"~/{folder.relative_to(Path.home()).as_posix()}"
        if folder.is_relative_to(Path.home())
        else str(folder)
    )


def _installation(local: bool) -> tuple[Path, JsonSettings, list[object]]:
    """Our folder, pi's settings, and the entries of `packages` that lead to the folder."""
    home = pi_folder()
    folder, home = home / "greengate", open_repository(Path()).root / ".pi" if local else home
    settings = JsonSettings(home / "settings.json")

    def is_ours(entry: object) -> bool:
        source = entry.get("source") if isinstance(entry, dict) else entry
        return isinstance(source, str) and (home / os.path.expanduser(source)).resolve() == folder.resolve()

    return folder, settings, list(filter(is_ours, settings.part(settings.values, "packages", list)))
