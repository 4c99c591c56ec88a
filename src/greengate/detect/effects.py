"""What a command that is not in the catalogue is known to do."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum, auto

from greengate.detect.script import parts
from greengate.detect.shell import UNKNOWN, Command


class Effect(IntEnum):
    """From the mildest to the worst."""

    #: Prints, tests or searches, and checks nothing by itself.
    NONE = auto()
    #: Builds, generates or clears away what other commands use.
    PREPARES = auto()
    UNKNOWN = auto()
    #: Rewrites sources, installs, deploys, never ends, is greengate, or is a program whose name is not known.
    HARMFUL = auto()


_INERT = (
    "echo printf true false : exit return set unset shift test [ [[ ]] cat ls pwd which command type wc "
    "head tail sort uniq tr cut tee dirname basename date sleep trap esac case find hash read"
)
_PREPARING = "rm rimraf del del-cli shx mkdir mkdirp cp mv touch ln chmod source ."
_PREPARING_WORDS = "build generate gen codegen typegen sync prepare compile clean erase"
_HARMFUL_PROGRAMS = (
    "greengate pi-green-loop pre-commit prek lefthook husky lint-staged sudo apt apt-get brew curl wget pip "
    "pip3 pipx tox nox hatch nodemon watchexec ptw cargo-watch changeset semantic-release release-it np "
    "twine docker docker-compose podman kubectl helm ssh scp rsync gh codecov coveralls pyupgrade rustup "
    "playwright cypress"
)
_MANAGERS = "npm pnpm yarn bun uv poetry pdm pipenv bundle composer"
#: Subcommands, among a command's first words.
_HARMFUL_VERBS = (
    "install uninstall add get dlx publish deploy release upload push commit migrate watch serve dev start "
    "fix upgrade update tidy develop download checkout reset stash"
)
_HARMFUL_OPTIONS = (
    r"--(fix.*|write|apply.*|in-?place|watch(All)?|auto-?(correct.*|fix|promote)|install.*|bless|ui"
    r"|update.*|snapshot-update)(=true)?|-w|-update"
)
_REWRITING_WORDS = "update bless overwrite fix record regen regenerate write rewrite autocorrect"
_ASKING = "--version --help --init --print-config --showConfig --collect-only --no-run --verifytypes"
#: They write unless told only to check.
_FORMATTING_WORDS = "fmt format oxfmt gofumpt goimports rustfmt autopep8 yapf autoflake sort-package-json"
_CHECKING_OPTIONS = r"-{0,2}(check.*|diff|dry-run|verify.*|list-different|l|d|c)"


def effect_of(command: Command) -> Effect:
    words = command.words
    if is_harmful(command):
        return Effect.HARMFUL
    if command.redirected or words[0] in _PREPARING.split():
        return Effect.PREPARES
    if words[0] in _INERT.split() and not {"-exec", "-execdir", "-delete"} & set(words):
        return Effect.NONE
    if words[:2] in (("git", "ls-files"), ("go", "list"), ("go", "env")) or asks_about_itself(words):
        return Effect.NONE
    named = {part for word in words[:3] if not word.startswith("-") for part in parts(word)}
    return Effect.UNKNOWN if named.isdisjoint(_PREPARING_WORDS.split()) else Effect.PREPARES


def is_harmful(command: Command) -> bool:
    program, *rest = command.words
    if program in _INERT.split() and "-exec" not in rest:
        return False
    verbs = [word for word in rest[:2] if not word.startswith("-")]
    formats = not {program, *verbs}.isdisjoint(_FORMATTING_WORDS.split())
    return (
        UNKNOWN in program
        or program in _HARMFUL_PROGRAMS.split()
        or not set(verbs).isdisjoint(_HARMFUL_VERBS.split())
        or (
            program in _MANAGERS.split()
            and verbs[:1] in ([], ["i"], ["ci"], ["sync"], ["lock"], ["venv"], ["pip"], ["bin"])
        )
        or (program in ("sed", "perl", "clang-format") and any(re.match(r"-p?i", word) for word in rest))
        or (formats and not only_checks(rest))
        or writes(command)
    )


def only_checks(words: Sequence[str]) -> bool:
    """Whether a formatter given these words leaves the files alone."""
    return any(re.fullmatch(_CHECKING_OPTIONS, word) for word in words)


def writes(command: Command) -> bool:
    """Whether an option or a variable asks it to rewrite files or to keep running."""
    return any(re.fullmatch(_HARMFUL_OPTIONS, word) for word in command.words) or any(
        map(asks_to_write, command.env)
    )


def asks_to_write(setting: str) -> bool:
    """Whether the words of a variable's name, or of an option, ask for files to be rewritten."""
    said = parts(setting)
    return "no" not in said[:1] and not set(said).isdisjoint(_REWRITING_WORDS.split())


def asks_about_itself(words: Sequence[str]) -> bool:
    return not set(_ASKING.split()).isdisjoint(words) or list(words[1:]) in (
        ["version"],
        ["-version"],
        ["-v"],
        ["-V"],
    )
