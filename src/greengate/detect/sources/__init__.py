"""The places where a project writes down what it runs.

Each module has `scripts(survey, folder)`. One whose scripts a command can start also has
`follow(survey, command)`: the scripts that the command runs, or None if it is not that module's.
"""

from __future__ import annotations

from greengate.detect.script import Script
from greengate.detect.shell import Command
from greengate.detect.sources import ci, hooks, just, make, manifests, package, python, shell_files, task
from greengate.detect.survey import Survey


def scripts(survey: Survey, folder: str) -> list[Script]:
    """The scripts that a folder's own files define. CI's and the hooks' are the root's."""
    modules = (package, manifests, make, just, task, python, shell_files, ci, hooks)
    return [script for module in modules for script in module.scripts(survey, folder)]


def follow(survey: Survey, command: Command) -> list[Script] | None:
    modules = (package, manifests, make, just, task, python, shell_files)
    followed = (module.follow(survey, command) for module in modules)
    return next((found for found in followed if found is not None), None)
