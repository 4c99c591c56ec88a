"""`greengate doctor`."""

from __future__ import annotations

from pathlib import Path

import click

from greengate.commands.doctor import examine
from greengate.model import Status
from greengate.report.doctor import count_missing, render
from greengate.surfaces.cli.main import in_folder


@click.command()
@in_folder
def doctor() -> int:
    """Say what is missing on this machine, and how to fix it.

    It runs no check and installs nothing. It exits with 3 if something is missing.

    \b
    Example:
      greengate doctor
    """
    observations = examine(Path())
    click.echo(render(observations), nl=False)
    return Status.INCOMPLETE.exit_code if count_missing(observations) else 0
