"""`greengate allow`, `deny` and `config`."""

from __future__ import annotations

import json
from pathlib import Path

import click

from greengate import secrets
from greengate.commands import config as configuring
from greengate.config.layers import parse_value
from greengate.model import Grant
from greengate.repo.repository import Repository
from greengate.store import preferences
from greengate.surfaces.cli.main import in_folder

_grants = click.argument(
    "grants", metavar="GRANT...", type=click.Choice([*map(str, Grant)]), nargs=-1, required=True
)


def _decide(grants: tuple[str, ...], allowed: bool | None) -> None:
    repository = Repository.open(Path())
    for grant in grants:
        preferences.set_grant(repository.common_dir, Grant(grant), allowed)
        state = {True: "allowed", False: "denied", None: "asked again"}[allowed]
        click.echo(f"{grant}: {state} in {repository.root}")


@click.command()
@_grants
@in_folder
def allow(grants: tuple[str, ...]) -> None:
    """Let tests, builds, scripts, hooks or installs run in this repository.

    GRANT is `tests`, `build`, `commands` for scripts that detection could not understand, `hooks` for
    pre-commit hooks, or `install` to install a tree's locked dependencies in the cache.
    It is kept outside the repository.

    \b
    Example:
      greengate allow tests
    """
    _decide(grants, True)


@click.command()
@_grants
@click.option("--ask", is_flag=True, help="Forget the decision, so that it is asked again.")
@in_folder
def deny(grants: tuple[str, ...], ask: bool) -> None:
    """Forbid what `allow` would permit, and stop asking.

    \b
    Example:
      greengate deny build
    """
    _decide(grants, None if ask else False)


@click.command()
@click.argument("action", type=click.Choice(["get", "set", "unset"]), required=False)
@click.argument("key", required=False)
@click.argument("value", required=False)
@click.option("--user", is_flag=True, help="Your settings for every repository, not this one's.")
@in_folder
def config(action: str | None, key: str | None, value: str | None, user: bool) -> None:
    """Show the settings in force, or change your private ones.

    Private settings are kept outside the repository, and win over its greengate.toml.

    \b
    Examples:
      greengate config set timeout 600
      greengate config set checks.mypy.command "mypy src"
      greengate config set --user review.stub off
    """
    if (action and not key and action != "get") or (value is None) == (action == "set"):
        raise click.UsageError("write `get KEY`, `set KEY VALUE` or `unset KEY`.")
    repository = None if user else Repository.open(Path())
    if not key:
        for name, current in configuring.in_force(repository).items():
            click.echo(secrets.redact(f"{name} = {json.dumps(current)}"))
    elif action == "get":
        current = configuring.value_of(repository, key)
        click.echo(secrets.redact(current if isinstance(current, str) else json.dumps(current)))
    else:
        given = None if value is None else parse_value(value, key)
        if repository:
            configuring.set_private(repository, key, given)
        else:
            configuring.set_for_user(key, given)
