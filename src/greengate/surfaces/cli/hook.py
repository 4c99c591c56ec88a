"""`greengate hook NAME`, which git and the agents' harnesses call."""

from __future__ import annotations

import click

from greengate.surfaces.harnesses.entries import HARNESSES


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("name", type=click.Choice(["pi", *HARNESSES]))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def hook(name: str, arguments: tuple[str, ...]) -> int:
    """Run a hook that `greengate install` has set up.

    \b
    Example:
      greengate hook claude < event.json
    """
    if name == "pi":
        from greengate.surfaces.pi import child

        return child.main(arguments)
    from greengate.surfaces.harnesses.hook import main

    return main(name, arguments)
