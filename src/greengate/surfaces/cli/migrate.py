"""`greengate migrate`."""

from __future__ import annotations

import click

from greengate import secrets
from greengate.commands.migrate import run
from greengate.model import Grant
from greengate.surfaces import terminal
from greengate.surfaces.cli.main import in_folder
from greengate.text import printable


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
@click.option(
    "--allow",
    type=click.Choice([*map(str, Grant)]),
    multiple=True,
    help="Give a grant in this clone from now on.",
)
@in_folder
def migrate(dry_run: bool, allow: tuple[str, ...]) -> None:
    """Take over from pre-commit, prek, husky, lint-staged or lefthook.

    It shows each old hook as kept, changed or lost, and says how to go back.

    \b
    Example:
      greengate migrate --dry-run
      greengate migrate --allow hooks
    """

    def say(line: str) -> None:
        click.echo(printable(secrets.redact(line)))

    run.migrate(set(map(Grant, allow)), say, terminal.ask_grant, dry_run=dry_run)
