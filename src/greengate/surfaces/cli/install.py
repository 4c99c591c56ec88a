"""`greengate install` and `uninstall`."""

from __future__ import annotations

from importlib import import_module

import click

from greengate.errors import GreengateError, nearest
from greengate.surfaces.cli.main import in_folder
from greengate.surfaces.harnesses.entries import HARNESSES

#: Each target, and the module of `surfaces` that has its `install` and `uninstall`.
TARGETS = {
    "git": "cli.install_git",
    "pre-commit": "cli.install_pre_commit",
    "pi": "pi.install",
    **dict.fromkeys(HARNESSES, "harnesses.install"),
}


class _Targets(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(TARGETS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in TARGETS:
            module = import_module(f"greengate.surfaces.{TARGETS[cmd_name]}")
            verb = str(self.name)
            command: click.Command = (
                module.command(verb, cmd_name) if cmd_name in HARNESSES else getattr(module, verb)
            )
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        raise GreengateError(
            f"`{cmd_name}` is not something that greengate can install.", nearest(cmd_name, TARGETS)
        )


@click.group(cls=_Targets, subcommand_metavar="TARGET [OPTIONS]")
@in_folder
def install() -> None:
    """Run greengate at each commit and push, or on a coding agent's work.

    \b
    Example:
      greengate install git
    """


@click.group(cls=_Targets, subcommand_metavar="TARGET [OPTIONS]")
@in_folder
def uninstall() -> None:
    """Remove what `install` added, and nothing else.

    \b
    Example:
      greengate uninstall git
    """
