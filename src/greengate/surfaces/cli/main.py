"""The group of all commands."""

from __future__ import annotations

import os
from importlib import import_module

import click

from greengate import __version__
from greengate.errors import GreengateError, nearest

#: Each heading of `--help`, with its commands and the module of `surfaces.cli` that has each.
SECTIONS: dict[str, dict[str, str]] = {
    "Every day": {
        "run": "run",
        "fix": "fix",
        "watch": "watch",
        "detect": "detect",
        "doctor": "doctor",
        "history": "history",
    },
    "Setting up": {
        "migrate": "migrate",
        "install": "install",
        "uninstall": "install",
        "init": "init",
        "allow": "preferences",
        "deny": "preferences",
        "config": "preferences",
        "storage": "storage",
    },
    "In CI": {
        "ci": "ci",
        "combine": "combine",
    },
    "For agents": {
        "profile": "agents",
        "rules": "rules",
        "notes": "notes",
        "mcp": "agents",
    },
}
_HIDDEN = {
    "check": "run",
    "hook": "hook",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in SECTIONS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = next((each[cmd_name] for each in (*SECTIONS.values(), _HIDDEN) if cmd_name in each), None)
        if module is None and not ctx.resilient_parsing and not cmd_name.startswith("-"):
            raise GreengateError(
                f"`{cmd_name}` is not a command.", nearest(cmd_name, self.list_commands(ctx))
            )
        return getattr(import_module(f"greengate.surfaces.cli.{module}"), cmd_name) if module else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, section in SECTIONS.items():
            commands = [(name, self.get_command(ctx, name)) for name in section]
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{name:9}", each.get_short_help_str(70)) for name, each in commands if each]
                )


def _change_folder(_ctx: click.Context, _parameter: click.Parameter, folders: tuple[str, ...]) -> None:
    for folder in folders:
        try:
            os.chdir(folder)
        except OSError as error:
            raise GreengateError(f"-C {folder}: {error.strerror}.", "Name a folder that exists.") from None


#: `-C`, which is also taken after a command's name.
in_folder = click.option(
    "-C",
    metavar="DIR",
    multiple=True,
    expose_value=False,
    is_eager=True,
    callback=_change_folder,
    help="Work as if started in DIR.",
)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@in_folder
@click.version_option(__version__, message="greengate %(version)s")
def greengate() -> None:
    """Run a repository's own checks, and block only on what the change broke.

    \b
    Example:
      greengate run --allow tests
    """


def invoke(arguments: list[str]) -> int:
    """Run a command, whose return value is the exit code."""
    try:
        return int(greengate.main(arguments, "greengate", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return GreengateError.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
