"""`greengate history`."""

from __future__ import annotations

from pathlib import Path

import click

from greengate.agent.memory.history import report
from greengate.repo.repository import Repository
from greengate.surfaces.cli.main import in_folder


@click.command()
@in_folder
def history() -> None:
    """Show what tends to fail here, and the known failures' trend.

    \b
    Example:
      greengate history
    """
    click.echo(report(Repository.open(Path()).common_dir))
