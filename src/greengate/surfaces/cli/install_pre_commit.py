"""`greengate install pre-commit`."""

from __future__ import annotations

import click

from greengate.commands.install import pre_commit
from greengate.surfaces import terminal
from greengate.surfaces.cli.main import in_folder
from greengate.surfaces.cli.options import source_option


@click.command("pre-commit")
@source_option
@in_folder
def install(source: str | None) -> None:
    """Add both hooks to .pre-commit-config.yaml, and have pre-commit or prek install them.

    \b
    Example:
      greengate install pre-commit --source OWNER/greengate@v0.2.0
    """
    pre_commit.install(source, click.echo, terminal.asker())


@click.command("pre-commit")
@in_folder
def uninstall() -> None:
    """Take both hooks out of .pre-commit-config.yaml.

    \b
    Example:
      greengate uninstall pre-commit
    """
    pre_commit.uninstall(click.echo)
