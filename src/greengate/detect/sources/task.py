"""A Taskfile's tasks, with their dependencies and plain variables."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping

from greengate import globs
from greengate.detect.manifest import Table
from greengate.detect.script import RUNNER_FILES, Origin, Script
from greengate.detect.shell import UNKNOWN, Command
from greengate.detect.sources.options import read_options
from greengate.detect.survey import Survey, remembered

_NAMES = RUNNER_FILES["task"]


def scripts(survey: Survey, folder: str) -> list[Script]:
    return list(_tasks(survey, folder).values())


@remembered
def _tasks(survey: Survey, folder: str) -> Mapping[str, Script]:
    path = survey.first(folder, *_NAMES) or ""
    file = survey.load(path).lenient()
    shared = {"CLI_ARGS": "", "ROOT_DIR": ".", **file.table("vars").strings()}
    tasks = file.table("tasks")
    return {
        name: Script(name, folder, path, Origin.TASK, tuple(_lines(tasks.get(name), shared)), ("task", name))
        for name in tasks
    }


def _lines(definition: object, shared: Mapping[str, str]) -> Iterator[str]:
    task = Table(definition if isinstance(definition, dict) else {"cmds": definition})
    values = {**shared, **task.table("vars").strings()}

    def filled(text: str) -> str:
        once = re.sub(r"\{\{ *\.(\w++) *\}\}", lambda use: values.get(use[1], UNKNOWN), text)
        return re.sub(r"\{\{[^{}]*+\}\}", UNKNOWN, once)

    for key in ("deps", "cmd", "cmds"):
        steps = task.get(key) or []
        for each in steps if isinstance(steps, list) else [steps]:
            step = Table({"task" if key == "deps" else "cmd": each} if isinstance(each, str) else each)
            if step.text("task"):
                yield f"task {shlex.quote(filled(step.text('task')))}"
            elif step.text("cmd"):
                yield filled(f"cd {shlex.quote(task.text('dir') or '.')}\n{step.text('cmd')}")


def follow(survey: Survey, command: Command) -> list[Script] | None:
    if command.words[0] != "task" or not (path := survey.nearest(command.dir, *_NAMES)):
        return None
    options = read_options(command.words[1:], "-d --dir -t --taskfile")
    tasks = _tasks(survey, globs.parent(path))
    names = [name for name in options.names if "=" not in name] or ["default"]
    if options.has("-d --dir -t --taskfile -w --watch") or not all(name in tasks for name in names):
        return None
    return [tasks[name] for name in names]
