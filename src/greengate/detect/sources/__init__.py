"""The places where a project writes down what it runs.

Each module has `scripts(survey, folder)`. One whose scripts a command can start also has
`follow(survey, command)`: the scripts that the command runs, or None if it is not that module's.
An ecosystem's `scripts.py` is such a module too.
"""

from __future__ import annotations

from functools import cache
from typing import Any

from greengate.detect.script import Script
from greengate.detect.shell import Command
from greengate.detect.sources import ci, hooks, just, make, shell_files, task
from greengate.detect.survey import Survey
from greengate.tools import registry


def scripts(survey: Survey, folder: str) -> list[Script]:
    """The scripts that a folder's own files define. CI's and the hooks' are the root's."""
    modules = (*_followed(), ci, hooks)
    return [script for module in modules for script in module.scripts(survey, folder)]


def follow(survey: Survey, command: Command) -> list[Script] | None:
    followed = (module.follow(survey, command) for module in _followed())
    return next((found for found in followed if found is not None), None)


@cache
def _followed() -> tuple[Any, ...]:
    """Where two of them run the same tool, the first one's command is the project's."""
    own = list(registry.each("scripts"))
    late = [module for module in own if getattr(module, "AFTER_TASK_RUNNERS", False)]
    return (
        *(module for module in own if module not in late),
        make,
        just,
        task,
        *late,
        shell_files,
    )
