"""`greengate storage`."""

from __future__ import annotations

from pathlib import Path

import click

from greengate.surfaces.cli.main import in_folder


@click.command()
@click.argument("action", type=click.Choice(["prune", "refresh", "forget"]), required=False)
@in_folder
def storage(action: str | None) -> None:
    """Show what is kept outside the repository, or drop some of it.

    \b
      prune     drop what is past its bounds, as each hour's first run does
      refresh   try again the checks that could not run
      forget    drop this repository's notes, history, grants, private settings and baselines

    \b
    Example:
      greengate storage prune
    """
    from greengate.agent.commands import PROFILE_COMMANDS
    from greengate.agent.harness import Harness
    from greengate.agent.session import Session

    click.echo(PROFILE_COMMANDS["storage"](Session(Path.cwd()), Harness(), action or "").to_user)
