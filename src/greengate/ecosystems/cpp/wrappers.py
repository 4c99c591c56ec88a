"""Other names of its programs."""

import re
from dataclasses import replace

from greengate.detect.shell import Command


def unwrap(command: Command) -> Command | None:
    program, *rest = command.words
    return (
        replace(command, words=("clang-format", *rest))
        if re.fullmatch(r"clang-format-\d+", program)
        else None
    )
