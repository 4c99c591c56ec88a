"""`greengate install git`."""

from __future__ import annotations

import click

from greengate.commands.install import git
from greengate.surfaces import terminal
from greengate.surfaces.cli.main import in_folder


@click.command("git")
@in_folder
def install() -> None:
    """Add plain git hooks for commits, merges and pushes.

    A hook that is already there is kept, and runs first.

    \b
    Example:
      greengate install git
    """
    git.install(click.echo, terminal.asker())


@click.command("git")
@in_folder
def uninstall() -> None:
    """Remove the plain git hooks, and put back the earlier ones.

    \b
    Example:
      greengate uninstall git
    """
    git.uninstall(click.echo)
