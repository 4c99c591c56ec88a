"""Other names of its programs."""

import re

from greengate.detect.shell import Command
from greengate.values import replace


def unwrap(command: Command) -> Command | None:
    program, *rest = command.words
    return (
        replace(command, words=("clang-format", *rest))
        if re.fullmatch(r"clang-format-\d+", program)
        else None
    )
