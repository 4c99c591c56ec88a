"""`greengate ci`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from greengate.commands.ci.running import check_job
from greengate.commands.ci.systems import job_in
from greengate.gate import strictness
from greengate.gate.request import Request
from greengate.model import Mode, Stage
from greengate.surfaces import github_job, output
from greengate.surfaces.cli import options
from greengate.surfaces.cli.main import in_folder


@click.command()
@click.option(
    "--base", metavar="REF", help="Compare with the merge base with REF, and not the CI system's base."
)
@click.option("--all", "everything", is_flag=True, help="Check everything; old failures count too.")
@click.option(
    "--record/--no-record",
    default=None,
    help="Cache every check's result for later jobs. On by default on the default branch.",
)
@options.allow
@options.selection
@options.reporting
@in_folder
def ci(
    base: str | None,
    everything: bool,
    record: bool | None,
    form: str | None,
    outputs: list[tuple[str, Path]],
    show_known: bool,
    **selection: Any,
) -> int:
    """Check a CI job's change, with the base and format that it implies.

    It knows GitHub, GitLab, Azure, CircleCI, Bitbucket, Buildkite, Jenkins and Travis; elsewhere, give --base.
    It may run tests, builds and scripts, and fetches the base if a shallow clone lacks it.
    pre-commit hooks need `--allow hooks`.

    \b
    Examples:
      greengate ci
      greengate ci --base origin/main --output junit=report.xml
    """
    job = job_in(os.environ)
    request = Request(
        stage=Stage.CI, base=base or None, mode=Mode.ALL if everything else Mode.CHANGE, **selection
    )
    # GitLab calls fixed whatever the target's report has and this one lacks.
    compared = "gitlab" in (form, *(name for name, _ in outputs))
    verdict = check_job(request, job, output.run_with_progress, record=record, all_known=compared)
    output.show(verdict, form or (job.form if job else "text"), show_known=show_known, outputs=outputs)
    github_job.publish(verdict, outputs)
    return strictness.exit_code(request, verdict)
