"""`greengate ci`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from greengate.commands.ci.running import judge_job
from greengate.commands.ci.systems import job_in
from greengate.gate import strictness
from greengate.gate.request import Request
from greengate.model import Stage
from greengate.surfaces import github_job, output
from greengate.surfaces.cli import options
from greengate.surfaces.cli.main import in_folder


@click.command()
@click.option("--base", metavar="REF", help="Judge from the merge base with REF, whatever the system says.")
@click.option("--all", "everything", is_flag=True, help="Use no baseline: every failure counts.")
@click.option(
    "--record/--no-record",
    default=None,
    help="Leave a result of every check for later jobs. The default branch does.",
)
@options.selection
@options.reporting
@in_folder
def ci(
    base: str | None,
    record: bool | None,
    form: str | None,
    outputs: list[tuple[str, Path]],
    show_known: bool,
    **selection: Any,
) -> int:
    """Check a CI job's change, with the base and format that it implies.

    It knows GitHub, GitLab, Azure, CircleCI, Bitbucket, Buildkite, Jenkins and Travis; elsewhere, give --base.
    It holds every grant, and fetches what a shallow clone lacks of the base.

    \b
    Examples:
      greengate ci
      greengate ci --base origin/main --output junit=report.xml
    """
    job = job_in(os.environ)
    request = Request(stage=Stage.CI, base=base or None, **selection)
    verdict = judge_job(request, job, output.judge, record=record)
    output.show(verdict, form or (job.form if job else "text"), show_known=show_known, outputs=outputs)
    github_job.publish(verdict, outputs)
    return strictness.exit_code(request, verdict)
