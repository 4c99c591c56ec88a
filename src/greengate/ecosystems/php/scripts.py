"""Composer's scripts."""

import re
from collections.abc import Iterator, Mapping

from greengate import globs
from greengate.detect.script import Origin, Script
from greengate.detect.shell import Command
from greengate.detect.sources.options import read_options
from greengate.detect.survey import Survey, remembered


def scripts(survey: Survey, folder: str) -> list[Script]:
    return list(_composer(survey, folder).values())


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


def follow(survey: Survey, command: Command) -> list[Script] | None:
    words = command.words
    if words[0] != "composer":
        return None
    options = read_options(words[1 + (words[1:2] in (("run",), ("run-script",))) :], "-d --timeout", 1)
    return options.script_among(_composer(survey, command.dir))
