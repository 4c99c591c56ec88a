"""`greengate detect`."""

from __future__ import annotations

import click

from greengate import api, secrets
from greengate.report import json, text
from greengate.surfaces.cli.main import in_folder


@click.command()
@click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", help="The output format."
)
@in_folder
def detect(form: str) -> None:
    """List the checks and the evidence for each; runs none of them.

    \b
    Example:
      greengate detect --format json
    """
    click.echo(secrets.redact((json if form == "json" else text).render_profile(api.detect())), nl=False)
