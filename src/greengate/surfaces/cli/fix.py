"""`greengate fix`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from greengate.commands import fix as fixing
from greengate.gate.request import Request
from greengate.model import Mode
from greengate.surfaces import output, terminal
from greengate.surfaces.cli import options
from greengate.surfaces.cli.main import in_folder


@click.command()
@options.paths
@click.option("--staged", is_flag=True, help="Fix and restage the files that are fully staged.")
@click.option("--base", metavar="REF", help="Fix the files changed since the merge base with REF.")
@click.option("--all", "everything", is_flag=True, help="Fix every file.")
@options.selection
@options.reporting
@in_folder
def fix(
    everything: bool, form: str | None, outputs: list[tuple[str, Path]], show_known: bool, **choices: Any
) -> int:
    """Run the fixers on the changed files, then the static checks.

    No other file is written.

    \b
    Examples:
      greengate fix
      greengate fix --staged
    """
    with terminal.progress() as progress:
        verdict = fixing.fix(
            Request(mode=Mode.ALL if everything else Mode.CHANGE, progress=progress, **choices)
        )
    output.show(verdict, form or "text", show_known=show_known, outputs=outputs)
    return verdict.status.exit_code
