"""`greengate watch`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any

import click

from greengate.commands import watch as watching
from greengate.errors import GreengateError
from greengate.gate.request import Request
from greengate.model import Mode
from greengate.surfaces import output
from greengate.surfaces.cli import options
from greengate.surfaces.cli.main import in_folder


@click.command()
@click.option("--base", metavar="REF", help="Compare with the merge base with REF, and not with HEAD.")
@options.allow
@options.selection
@options.reporting
@in_folder
def watch(form: str | None, outputs: list[tuple[str, Path]], show_known: bool, **choices: Any) -> None:
    """Check the change again after each edit, until Ctrl-C.

    \b
    Example:
      greengate watch --allow tests
    """
    for answer in watching.verdicts(
        Request(mode=Mode.CHANGE if choices["base"] else Mode.CHANGE_OR_RECORD, **choices),
        output.run_with_progress,
    ):
        if isinstance(answer, GreengateError):
            click.echo(f"greengate: {answer}", err=True)
        else:
            output.show(answer, form or "text", show_known=show_known, outputs=outputs)
        click.echo(f"\n{time.strftime('%H:%M:%S')} watching for edits\n", err=True)
