"""`greengate rules`."""

from __future__ import annotations

from pathlib import Path

import click

from greengate.surfaces.cli.main import in_folder


@click.command()
@click.argument("path", metavar="[PATH|doctor]", required=False)
@in_folder
def rules(path: str | None) -> int:
    """List an agent's instructions, or say which apply to a path.

    `doctor` also fails on a file that cannot be read, and warns of a glob that matches nothing.

    \b
    Examples:
      greengate rules src/app.ts
      greengate rules doctor
    """
    from greengate.agent.commands import rules_report
    from greengate.agent.harness import Harness
    from greengate.agent.session import Session

    report, is_sound = rules_report(Session(Path.cwd()), Harness(), path or "")
    click.echo(report)
    return 0 if is_sound else 1
