"""`greengate init`."""

from __future__ import annotations

import os

import click

from greengate.errors import GreengateError
from greengate.gate.terms import terms_of
from greengate.repo import snapshot
from greengate.repo.clone import Clone
from greengate.surfaces.cli.main import in_folder
from greengate.surfaces.setup import ci_files
from greengate.surfaces.setup import source as sources
from greengate.surfaces.setup.files import changing, current_repository


@click.command()
@click.option(
    "--ci", "system", type=click.Choice(list(ci_files.SYSTEMS)), required=True, help="The CI system."
)
@sources.option
@click.option("--print", "only_print", is_flag=True, help="Print the file, to merge into one that you have.")
@in_folder
def init(system: str, source: str | None, only_print: bool) -> None:
    """Write a CI system's file, with this project's own set-up steps.

    It overwrites nothing.

    \b
    Example:
      greengate init --ci github --source OWNER/greengate@v0.1.0
    """
    _write_ci_file(system, sources.source_of(source), only_print=only_print)


def _write_ci_file(name: str, source: sources.Source | None, *, only_print: bool) -> None:
    repository, system = current_repository(), ci_files.SYSTEMS[name]
    tree = repository.tree(snapshot.take(repository).tree)
    branch = Clone(repository).default_branch(ask_remote=False) or "main"
    profile = terms_of(repository, tree).profile
    text = ci_files.render(system, source or sources.PLACEHOLDER, profile, tree.paths, branch)
    path = repository.root / system.path
    with changing(path):
        if only_print:
            click.echo(text, nl=False)
        elif not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(path, "xb") as file:
                file.write(text.encode())
            click.echo(f"Wrote {system.path}. Read its set-up steps before you commit it.")
        elif path.is_file() and path.read_bytes() == text.encode():
            click.echo(f"{system.path} is already as greengate would write it.")
        else:
            raise GreengateError(
                f"{system.path} exists, and was left alone.",
                f"`greengate init --ci {name} --print` shows what to add to it.",
            )
    if source is None:
        missing = sources.PLACEHOLDER.action
        click.echo(f"Replace {missing} in it with greengate's address; `--source` does that.", err=True)
