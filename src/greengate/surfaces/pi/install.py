"""`greengate install pi` and `uninstall pi`."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

import click

from greengate import system
from greengate.agent.instructions.options import pi_folder
from greengate.errors import GreengateError
from greengate.surfaces.json_settings import JsonSettings
from greengate.surfaces.pi import bundle


@click.command()
def install() -> None:
    """Add the extension and its skills to pi, for every project.

    They are copied to one folder in pi's own, which an upgrade of greengate or Python does not move.

    \b
    Example:
      greengate install pi
    """
    folder, settings, entries = _installation()
    if folder.exists() and any(folder.iterdir()) and not (folder / bundle.LAUNCHER).exists():
        raise GreengateError(
            f"{folder} already exists, and greengate did not create it.", "Move it away, and run again."
        )
    bundle.copy_to(folder)
    if not entries:
        settings.values["packages"].append(f"./{folder.name}")
        settings.save()
    click.echo(f"Installed for pi in {folder}. It loads when pi next starts, or at `/reload`.")
    if not shutil.which("pi"):
        click.echo("pi itself is not on PATH.", err=True)


@click.command()
def uninstall() -> None:
    """Remove the extension and its skills from pi.

    \b
    Example:
      greengate uninstall pi
    """
    folder, settings, entries = _installation()
    if entries:
        settings.values["packages"] = [each for each in settings.values["packages"] if each not in entries]
        settings.save()
    if copied := (folder / bundle.LAUNCHER).exists():
        system.remove_tree(folder)
    click.echo("Removed from pi." if entries or copied else f"It is not installed in {folder.parent}.")


def _installation() -> tuple[Path, JsonSettings, list[object]]:
    """Our folder, pi's settings, and the entries of `packages` that lead to the folder."""
    home = pi_folder()
    folder, settings = home / "greengate", JsonSettings(home / "settings.json")

    def is_ours(entry: object) -> bool:
        source = entry.get("source") if isinstance(entry, dict) else entry
        return isinstance(source, str) and (home / os.path.expanduser(source)).resolve() == folder.resolve()

    return folder, settings, list(filter(is_ours, settings.part(settings.values, "packages", list)))
