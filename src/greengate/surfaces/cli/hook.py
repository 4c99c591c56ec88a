"""`greengate hook NAME`, which git and the agents' harnesses call."""

from __future__ import annotations

from importlib import import_module

import click

#: Each hook, and the module of `surfaces` whose `main(arguments)` runs it and returns the exit code.
HOOKS = {
    "pi": "pi.child",
    "claude": "claude.hook",
}


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("name", type=click.Choice(list(HOOKS)))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def hook(name: str, arguments: tuple[str, ...]) -> int:
    """Run a hook that `greengate install` has set up.

    \b
    Example:
      greengate hook claude < event.json
    """
    code: int = import_module(f"greengate.surfaces.{HOOKS[name]}").main(arguments)
    return code
