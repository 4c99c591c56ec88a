"""Programs that only run another."""

import re

from greengate.detect.shell import Command
from greengate.values import replace

WRAPPERS = {"composer exec": ""}


def unwrap(command: Command) -> Command | None:
    program, *rest = command.words
    if archive := re.fullmatch(r"(?:.*/)?([\w-]+)\.phar", program):
        return replace(command, words=(archive[1], *rest))
    script = next((at for at, word in enumerate(rest) if "vendor/bin/" in word), None)
    return replace(command, words=tuple(rest[script:])) if program == "php" and script is not None else None
