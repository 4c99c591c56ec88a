"""`greengate profile` and `mcp`."""

from __future__ import annotations

from pathlib import Path

import click

from greengate.surfaces.cli.main import in_folder


@click.command()
@click.argument("words", metavar="[ACTION]...", nargs=-1)
@in_folder
def profile(words: tuple[str, ...]) -> None:
    """Show what an agent is told about this repository.

    \b
    It takes the same actions as `/profile` in pi:
      refresh                      try again the checks that could not run
      set KIND|ID COMMAND          replace a command; `-` turns it off, `default` restores it
      tests|build allow|deny|ask   decide a grant
      accept                       clear "needs review", and confirm settings changed during a turn
      verify on|off                check an agent's work here, or not
      config                       list the [agent] settings, and create your settings file
      note, notes, history, storage, forget
                                   as `greengate notes`, `history` and `storage`
      dream                        print the request that has an agent consolidate the notes

    \b
    Examples:
      greengate profile
      greengate profile set test "pytest -x"
    """
    from greengate.agent.commands import COMMANDS
    from greengate.agent.harness import Harness
    from greengate.agent.session import Session

    reply = COMMANDS["profile"].run(Session(Path.cwd()), Harness(), " ".join(words))
    click.echo(reply.to_agent or reply.to_user)


@click.command()
@in_folder
def mcp() -> None:
    """Serve the checks, instructions and notes to an MCP client, over stdio.

    \b
    Example:
      claude mcp add greengate -- greengate mcp
    """
    from greengate.surfaces.mcp import server

    server.run()
