"""Composer's scripts and Deno's tasks."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping

from greengate import globs
from greengate.detect.manifest import Table
from greengate.detect.script import Origin, Script
from greengate.detect.shell import Command
from greengate.detect.sources.options import read_options
from greengate.detect.survey import Survey, remembered

_DENO = ("deno.json", "deno.jsonc")


def scripts(survey: Survey, folder: str) -> list[Script]:
    return [*_composer(survey, folder).values(), *_deno(survey, folder).values()]


@remembered
def _composer(survey: Survey, folder: str) -> Mapping[str, Script]:
    path = globs.join(folder, "composer.json")
    table = survey.load(path).lenient().table("scripts")
    return {
        name: Script(
            name,
            folder,
            path,
            Origin.TASK,
            tuple(_composer_lines(table.texts(name))),
            ("composer", "run", name),
        )
        for name in table
    }


def _composer_lines(lines: list[str]) -> Iterator[str]:
    for line in lines:
        if not line.startswith(("@putenv", "Composer\\Config::")):
            plain = re.sub(r" @(?:no_)?additional_args\b", "", line)
            yield re.sub(r"^@", "composer run ", re.sub(r"^@(php|composer) ", r"\1 ", plain))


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
    words = command.words
    if words[:2] == ("deno", "task"):
        known = _deno(survey, globs.parent(survey.nearest(command.dir, *_DENO) or "."))
        options = read_options(words[2:], "-c --config --cwd -f --filter", most_names=1)
    elif words[0] == "composer":
        known = _composer(survey, command.dir)
        options = read_options(words[1 + (words[1:2] in (("run",), ("run-script",))) :], "-d --timeout", 1)
    else:
        return None
    if options.has("-c --config --cwd -f --filter -d --working-dir") or not options.names:
        return None
    script = known.get(options.names[0])
    return [script.given([word for word in options.rest if word != "--"])] if script else None
