"""`greengate run`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from greengate.gate.request import Request
from greengate.model import Mode
from greengate.surfaces import output, terminal
from greengate.surfaces.cli import options
from greengate.surfaces.cli.main import in_folder


@click.command()
@options.paths
@click.option("--staged", is_flag=True, help="Check the staged files, and not the work tree.")
@click.option("--base", metavar="REF", help="Compare with the merge base with REF, and not with HEAD.")
@click.option("--all", "everything", is_flag=True, help="Check everything; old failures count too.")
@options.allow
@options.selection
@options.reporting
@in_folder
@click.option("--since", hidden=True)
@click.option("--affected", hidden=True, default="")
def run(
    paths: tuple[Path, ...],
    staged: bool,
    base: str | None,
    everything: bool,
    form: str | None,
    outputs: list[tuple[str, Path]],
    show_known: bool,
    since: str | None,
    affected: str,
    **selection: Any,
) -> int:
    """Check the change, and fail only for what it broke.

    With nothing changed it checks the whole project and records that as HEAD's baseline.
    Exits with 0 for a pass, 1 for a new failure, 2 for wrong usage and 3 if the change could not be checked.

    \b
    Examples:
      greengate run
      greengate run --base main --allow tests
    """
    base = base or since
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    unchanged = Mode.CHANGE_OR_REFUSE if in_ci else Mode.CHANGE_OR_RECORD
    request = Request(
        paths=(*paths, *(Path(name) for name in affected.split(",") if name)),
        staged=staged,
        base=base,
        mode=Mode.ALL if everything else Mode.CHANGE if staged or base else unchanged,
        ask=terminal.ask_grant,
        **selection,
    )
    verdict = output.run_with_progress(request)
    output.show(verdict, form or "text", show_known=show_known, outputs=outputs)
    return verdict.status.exit_code


#: pi-green-loop's name for it.
check = run
