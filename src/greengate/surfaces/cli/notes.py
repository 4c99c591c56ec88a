"""`greengate notes`."""

from __future__ import annotations

from pathlib import Path

import click

from greengate.surfaces.cli.main import in_folder


@click.command()
@click.argument(
    "action", metavar="[add TEXT|rm ID|clear]", type=click.Choice(["add", "rm", "clear"]), required=False
)
@click.argument("words", metavar="", nargs=-1)
@click.option("--evidence", default="", metavar="TEXT", help="With `add`: how the fact is known.")
@click.option(
    "--agent", is_flag=True, help="Act as an agent, which must give evidence and may remove only its own."
)
@in_folder
def notes(action: str | None, words: tuple[str, ...], evidence: str, agent: bool) -> None:
    """List, add or remove the notes that agents are given here.

    They are kept outside the repository, and shared by its worktrees.

    \b
    Examples:
      greengate notes add "The tests need Docker running"
      greengate notes rm 3f9a1c
    """
    from greengate.agent.harness import Harness
    from greengate.agent.memory import actions, notes
    from greengate.agent.session import Session

    if bool(words) != (action in ("add", "rm")) or (agent and action == "clear"):
        raise click.UsageError("write `add TEXT`, `rm ID` or `clear`; only the user may clear.")
    session, text = Session(Path.cwd()), " ".join(words)
    if not action:
        click.echo(notes.listing(session.workspace))
    elif action == "clear":
        click.echo(actions.clear_notes(session))
    elif agent and action == "add":
        click.echo(actions.remember(session, Harness(), text, evidence))
    elif agent:
        click.echo(actions.forget_note(session, Harness(), text))
    elif action == "add":
        click.echo(actions.add_note(session, text, evidence))
    else:
        click.echo(actions.remove_note(session, text))
