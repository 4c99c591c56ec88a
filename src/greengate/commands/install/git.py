"""`greengate install git`: plain hooks, which run whatever hook was there before."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from greengate.commands.files import changing, current_repository
from greengate.commands.install import grants, leftovers
from greengate.detect.git_hooks import HUSKY_FOLDERS
from greengate.errors import GreengateError
from greengate.gate.message_hook import no_message_checks_file
from greengate.model import Grant
from greengate.repo.hooks_folder import (
    KEPT,
    MARK,
    UNDER_FRAMEWORK,
    HooksFolder,
    hooks_folder,
    is_ours,
    slot_of,
    text_of,
)
from greengate.repo.repository import Repository
from greengate.store import places, preferences

HOOKS = ("pre-commit", "pre-merge-commit", "commit-msg", "pre-push")
#: Opens the last line of our hook, which shows whether someone has edited the rest.
_CHECKSUM = "# greengate's checksum: "

# Only the shell's own commands: an editor's PATH may hold nothing else.
_SCRIPT = """\
#!/bin/sh
{mark}
{read}kept="${{0%/*}}/{kept}"
if [ -x "$kept" ]; then
  {feed}{call} "$@" || exit
fi
{shortcut}greengate={program}
[ -x "$greengate" ] || greengate=$(command -v greengate) || {{
  echo "greengate is no longer installed, so nothing was checked." >&2
  echo "Install it and run 'greengate install git', or delete $0. To go on once, add --no-verify." >&2
  exit 1
}}
unset PRE_COMMIT
{feed}exec "$greengate" hook {name} "$@"
"""
#: The pre-commit hook leaves git's process id and the repository's root there, if nothing checks messages.
_IF_NO_MESSAGE_CHECKS = """{{ IFS= read -r commit <{file}; }} 2>/dev/null && [ "$commit" = "$PPID $PWD" ] && exit 0
"""
_READ_REFS = """refs=
while IFS= read -r line; do refs="$refs$line
"; done
"""


def install(say: Callable[[str], object], ask: grants.Ask | None = None) -> None:
    repository = current_repository()
    if steps := leftovers.of_removed_runners(repository):
        refuse_if_unable(leftovers.folder_without_husky(repository))
    for step in steps:
        with changing(repository.common_dir):
            step.apply()
        say(f"Left by a hook runner that is no longer configured: {step.description}")
    write_hooks(repository, say)
    if ask:
        grants.ask_for(repository, ask)
    if not preferences.grants(repository.common_dir).get(Grant.TESTS):
        say("To run the tests at each push too, run `greengate allow tests`.")


def refuse_if_unable(folder: HooksFolder) -> None:
    """For a caller that changes other things before it writes the hooks."""
    _refuse_shared(folder)
    for name in HOOKS:
        if _is_our_file(slot := slot_of(folder.path / name)):
            _refuse_edited(slot, folder.path / f"{name}{KEPT}")


def write_hooks(repository: Repository, say: Callable[[str], object]) -> None:
    folder = hooks_folder(repository)
    _refuse_shared(folder)
    with changing(folder.path):
        folder.path.mkdir(parents=True, exist_ok=True)
        slots = {name: slot_of(folder.path / name) for name in HOOKS}
        # Told before any is written, because one hook may be a link to another.
        theirs = {name for name, slot in slots.items() if os.path.lexists(slot) and not _is_our_file(slot)}
        for name, slot in slots.items():
            (_refuse_to_lose if name in theirs else _refuse_edited)(slot, folder.path / f"{name}{KEPT}")
        for name, slot in slots.items():
            kept = folder.path / f"{name}{KEPT}"
            script = os.fsencode(_script(name, text_of(slot if name in theirs else kept)))
            if name in theirs:
                slot.replace(kept)
            try:
                places.write_atomically(slot, script, 0o777)
            finally:
                if name in theirs and not os.path.lexists(slot):
                    kept.replace(slot)
            say(f"{slot}: installed" + (f", after {kept.name}" if os.path.lexists(kept) else ""))


def uninstall(say: Callable[[str], object]) -> None:
    folder = hooks_folder(current_repository()).path
    places_of = ((name, folder / f"{name}{ending}") for name in HOOKS for ending in ("", UNDER_FRAMEWORK))
    with changing(folder):
        ours = [(name, path) for name, path in places_of if _is_our_file(path)]
        for name, path in ours:
            _refuse_edited(path, folder / f"{name}{KEPT}")
        for name, path in ours:
            if os.path.lexists(kept := folder / f"{name}{KEPT}"):
                kept.replace(path)
                say(f"{path}: the earlier hook is back")
            else:
                path.unlink()
                say(f"{path}: removed")
    if not ours:
        say(f"{folder} has no greengate hook.")


def _refuse_shared(folder: HooksFolder) -> None:
    path = folder.path
    advice = "Add a line to each file yourself"
    if (path.parent if path.name == "_" else path).name in HUSKY_FOLDERS:
        path = path.parent if path.name == "_" else path  # husky rewrites `_`, and runs the scripts above it.
        why = "husky manages this repository's hooks"
        advice = "Run `greengate migrate` to take over from it. Or keep it, and add a line to each file"
    elif folder.is_tracked:
        why = f"The hooks in {path} are committed, and so shared with others"
    elif folder.is_global:
        why = f"core.hooksPath makes {path} the hooks of all your repositories"
    elif path.exists() and not path.is_dir():
        raise GreengateError(
            f"git looks for hooks in {path}, which is not a folder.",
            "Run `git config --unset core.hooksPath`.",
        )
    else:
        return
    lines = "".join(f'\n  {path / name}:  greengate hook {name} "$@"' for name in HOOKS)
    raise GreengateError(f"{why}, so nothing was written.", f"{advice}:{lines}")


def _is_our_file(hook: Path) -> bool:
    return is_ours(hook) and not hook.is_symlink()


def _refuse_edited(ours: Path, kept: Path) -> None:
    text = text_of(ours)
    if text and text != _with_checksum(text.rpartition(_CHECKSUM)[0]):
        raise GreengateError(
            f"{ours} was edited after greengate wrote it, so nothing was changed.",
            f"Move your own lines to a script named {kept.name} beside it, delete {ours.name}, "
            "and run `greengate install git`.",
        )


def _refuse_to_lose(slot: Path, kept: Path) -> None:
    if os.path.lexists(kept) and not (slot.is_file() and text_of(slot) == text_of(kept)):
        raise GreengateError(
            f"{slot} has replaced greengate's hook, and {kept.name} still holds an earlier one.",
            "Merge the two, or delete the one that you no longer want, and run again.",
        )


def _script(name: str, earlier: str) -> str:
    has_input = name == "pre-push"
    script = _SCRIPT.format(
        mark=MARK,
        name=name,
        kept=name + KEPT,
        call=_call(name, earlier),
        program=shlex.quote(Path(sys.argv[0]).absolute().as_posix()),
        shortcut=_IF_NO_MESSAGE_CHECKS.format(file=shlex.quote(no_message_checks_file().as_posix()))
        * (name == "commit-msg"),
        read=_READ_REFS * has_input,
        feed='printf %s "$refs" | ' * has_input,
    )
    return _with_checksum(script)


def _with_checksum(script: str) -> str:
    return f"{script}{_CHECKSUM}{hashlib.sha256(os.fsencode(script)).hexdigest()[:12]}\n"


def _call(name: str, earlier: str) -> str:
    """A shell script that picks its work by its own name must still see that name."""
    shell = re.match(r"#!\s*(\S*/(?:env +)?(?:ba|da)?sh(?: +-\w+)?)[ \t]*\n", earlier)
    if shell and re.search(r"basename|\$\{0##", earlier) and "BASH_SOURCE" not in earlier:
        return f"""{shell[1]} -c '. "$0{KEPT}"' "${{0%/*}}/{name}\""""
    return '"$kept"'
