"""Deno's tasks."""

import shlex
from collections.abc import Mapping

from greengate import globs
from greengate.detect.manifest import Table
from greengate.detect.script import Origin, Script
from greengate.detect.shell import Command
from greengate.detect.sources.options import read_options
from greengate.detect.survey import Survey, remembered

_DENO = ("deno.json", "deno.jsonc")


def scripts(survey: Survey, folder: str) -> list[Script]:
    return list(_deno(survey, folder).values())


@remembered
def _deno(survey: Survey, folder: str) -> Mapping[str, Script]:
    path = survey.first(folder, *_DENO) or ""
    tasks = survey.load(path).lenient().table("tasks")

    def lines(name: str) -> tuple[str, ...]:
        task = tasks.table(name) or Table({"command": tasks.text(name)})
        return (
            *(f"deno task {shlex.quote(each)}" for each in task.texts("dependencies")),
            task.text("command"),
        )

    return {
        name: Script(name, folder, path, Origin.TASK, lines(name), ("deno", "task", name)) for name in tasks
    }


def follow(survey: Survey, command: Command) -> list[Script] | None:
    if command.words[:2] != ("deno", "task"):
        return None
    options = read_options(command.words[2:], "-c --config --cwd -f --filter", most_names=1)
    return options.script_among(_deno(survey, globs.parent(survey.nearest(command.dir, *_DENO) or ".")))
