"""Programs that only run another."""

import re

from greengate.detect.shell import UNKNOWN, Command
from greengate.values import replace

_UV = (
    "--with --with-editable --with-requirements --from --python -p --group --only-group --no-group --extra "
    "--package --project --directory --env-file --resolution --index --exclude-newer -w --color"
)
WRAPPERS = {
    **dict.fromkeys(("uv run", "uv tool run", "uvx"), _UV),
    **dict.fromkeys(("poetry run", "pipenv run", "rye run", "dotenv run"), ""),
    "pipx run": "--spec --python",
    "coverage run": "--source --rcfile --include --omit --data-file --context --concurrency",
}
_RUFF_COMMANDS = "check format rule config linter clean server analyze version help"


def unwrap(command: Command) -> Command | None:
    program, *rest = command.words
    if re.fullmatch(rf"(python|pypy)[\d.{UNKNOWN}]*|py|{UNKNOWN}", program):
        return _module(command)
    if program == "ruff" and rest and rest[0] not in _RUFF_COMMANDS.split():
        return replace(command, words=("ruff", "check", *rest))  # As it was written before 0.3.
    return None


def _module(command: Command) -> Command:
    """`python -Im pytest` is pytest. `unittest` has no program of its own, and keeps its interpreter."""
    words = command.words
    for index, word in enumerate(words[1:-1], 1):
        if re.fullmatch(r"-[a-zA-Z]*m", word):
            module = words[index + 1 :]
            named = ("python", "-m", *module) if module[0] == "unittest" else module
            return command if named == words else replace(command, words=named)
        if not word.startswith("-") and words[index - 1] not in ("-W", "-X"):
            break
    return command
