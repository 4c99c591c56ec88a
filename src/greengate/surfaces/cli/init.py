"""`greengate init`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from greengate.commands import source as sources
from greengate.commands.files import changing, current_repository
from greengate.commands.init import ci_files, settings_file
from greengate.errors import GreengateError
from greengate.gate.policy import policy_of
from greengate.repo import snapshot
from greengate.repo.clone import Clone
from greengate.surfaces.cli.main import in_folder
from greengate.surfaces.cli.options import source_option


@click.command()
@click.option(
    "--ci",
    "system",
    type=click.Choice([*ci_files.SYSTEMS, "auto"]),
    is_flag=False,
    flag_value="auto",
    help="Write this CI system's file instead; with no name, that of the one that the repository uses.",
)
@source_option
@click.option("--print", "only_print", is_flag=True, help="Print the file, to merge into one that you have.")
@in_folder
def init(system: str | None, source: str | None, only_print: bool) -> None:
    """Write the detected checks as a commented greengate.toml, or a CI file.

    A CI file has this project's own set-up steps. Nothing is overwritten.

    \b
    Example:
      greengate init
      greengate init --ci github --source OWNER/greengate@v0.2.0
    """
    repository, origin = current_repository(), sources.source_of(source)
    tree = repository.tree(snapshot.take(repository).tree)
    profile = policy_of(repository, tree).profile
    if system == "auto":
        system = ci_files.system_of(tree.paths, repository.setting("remote.origin.url") or "")
    if system:
        name, advice = ci_files.SYSTEMS[system].path, "Read its set-up steps before you commit it."
        branch = Clone(repository).default_branch(ask_remote=False) or "main"
        text = ci_files.render(ci_files.SYSTEMS[system], origin or sources.PLACEHOLDER, profile, tree, branch)
        stand_in = None if origin else sources.PLACEHOLDER.action
    else:
        name, advice = settings_file.NAME, "It changes nothing until you uncomment a line."
        text = settings_file.render(profile, tree, origin)
        is_unknown = settings_file.schema_address(origin) == settings_file.schema_address(None)
        stand_in = sources.PLACEHOLDER.action.replace("@", "/") if is_unknown else None
    if only_print:
        click.echo(text, nl=False)
    elif _write_new(repository.root, name, text, f"greengate init{f' --ci {system}' if system else ''}"):
        click.echo(f"Wrote {name}. {advice}")
    else:
        click.echo(f"{name} is already as greengate would write it.")
    if stand_in:
        click.echo(f"Replace {stand_in} in it with greengate's address; `--source` does that.", err=True)


def _write_new(root: Path, name: str, text: str, command: str) -> bool:
    """False if the file is there with this text."""
    path = root / name
    with changing(path):
        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(path, "xb") as file:
                file.write(text.encode())
            return True
        if path.is_file() and path.read_bytes() == text.encode():
            return False
    raise GreengateError(
        f"{name} already exists, so nothing was written.", f"`{command} --print` shows what to add to it."
    )
