"""`greengate install git`: plain hooks, which run whatever hook was there before."""

from __future__ import annotations

import os
import re
import shlex
import sys
from pathlib import Path

import click

from greengate.errors import GreengateError
from greengate.repo.hooks_folder import (
    MARK,
    UNDER_FRAMEWORK,
    HooksFolder,
    hooks_folder,
    is_ours,
    slot_of,
    text_of,
)
from greengate.store import places
from greengate.surfaces.cli.main import in_folder
from greengate.surfaces.setup.files import changing, current_repository

HOOKS = ("pre-commit", "pre-merge-commit", "pre-push")
_KEPT = ".before-greengate"

# Only the shell's own commands: an editor's PATH may hold nothing else.
_SCRIPT = """\
#!/bin/sh
{mark}
{read}kept="${{0%/*}}/{kept}"
if [ -x "$kept" ]; then
  {feed}{call} "$@" || exit
fi
greengate={program}
[ -x "$greengate" ] || greengate=$(command -v greengate) || {{
  echo "greengate is no longer installed, so nothing was checked." >&2
  echo "Install it and run 'greengate install git', or delete $0. To go on once, add --no-verify." >&2
  exit 1
}}
unset PRE_COMMIT
{feed}exec "$greengate" hook {name} "$@"
"""
_READ_REFS = """refs=
while IFS= read -r line; do refs="$refs$line
"; done
"""


@click.command("git")
@in_folder
def install() -> None:
    """Add plain git hooks for commits, merges and pushes.

    A hook that is already there is kept, and runs first.

    \b
    Example:
      greengate install git
    """
    folder = hooks_folder(current_repository())
    _refuse_shared(folder)
    with changing(folder.path):
        folder.path.mkdir(parents=True, exist_ok=True)
        slots = {name: slot_of(folder.path / name) for name in HOOKS}
        for name, slot in slots.items():
            _refuse_to_lose(slot, folder.path / f"{name}{_KEPT}")
        for name, slot in slots.items():
            kept = folder.path / f"{name}{_KEPT}"
            if os.path.lexists(slot) and not is_ours(slot):
                slot.replace(kept)
            places.write_atomically(slot, os.fsencode(_script(name, kept)), 0o777)
            click.echo(f"{slot}: installed" + (f", after {kept.name}" if os.path.lexists(kept) else ""))
    click.echo("Pushes run the tests too, once you `greengate allow tests`.")


@click.command("git")
@in_folder
def uninstall() -> None:
    """Remove the plain git hooks, and put back the earlier ones.

    \b
    Example:
      greengate uninstall git
    """
    folder = hooks_folder(current_repository()).path
    places_of = ((name, folder / f"{name}{ending}") for name in HOOKS for ending in ("", UNDER_FRAMEWORK))
    with changing(folder):
        ours = [(name, path) for name, path in places_of if is_ours(path)]
        for name, path in ours:
            if os.path.lexists(kept := folder / f"{name}{_KEPT}"):
                kept.replace(path)
                click.echo(f"{path}: the earlier hook is back")
            else:
                path.unlink()
                click.echo(f"{path}: removed")
    if not ours:
        click.echo(f"{folder} holds no hook of greengate's.")


def _refuse_shared(folder: HooksFolder) -> None:
    path = folder.path
    if path.name == "_" and path.parent.name == ".husky":  # husky rewrites this one, and runs its parent's.
        path, why = path.parent, "husky manages this repository's hooks"
    elif folder.is_tracked:
        why = f"The hooks in {path} are committed, and so shared with others"
    elif folder.is_global:
        why = f"core.hooksPath makes {path} the hooks of all your repositories"
    elif path.exists() and not path.is_dir():
        raise GreengateError(
            f"git looks for hooks in {path}, which is no folder.", "Run `git config --unset core.hooksPath`."
        )
    else:
        return
    lines = "".join(f'\n  {path / name}:  greengate hook {name} "$@"' for name in HOOKS)
    raise GreengateError(f"{why}, so nothing was written.", f"Add a line to each file yourself:{lines}")


def _refuse_to_lose(slot: Path, kept: Path) -> None:
    if slot.exists() and not is_ours(slot) and kept.exists() and text_of(slot) != text_of(kept):
        raise GreengateError(
            f"{slot} has replaced greengate's hook, and {kept.name} still holds an earlier one.",
            "Merge the two, or delete the one that you no longer want, and run again.",
        )


def _script(name: str, kept: Path) -> str:
    has_input = name == "pre-push"
    return _SCRIPT.format(
        mark=MARK,
        name=name,
        kept=kept.name,
        call=_call(name, text_of(kept)),
        program=shlex.quote(Path(sys.argv[0]).absolute().as_posix()),
        read=_READ_REFS * has_input,
        feed='printf %s "$refs" | ' * has_input,
    )


def _call(name: str, kept: str) -> str:
    """A shell script that picks its work by its own name must still see that name."""
    shell = re.match(r"#!\s*(\S*/(?:env +)?(?:ba|da)?sh(?: +-\w+)?)\n", kept)
    if shell and re.search(r"basename|\$\{0##", kept) and "BASH_SOURCE" not in kept:
        return f"""{shell[1]} -c '. "$0{_KEPT}"' "${{0%/*}}/{name}\""""
    return '"$kept"'
