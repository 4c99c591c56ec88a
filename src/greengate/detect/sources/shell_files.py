"""Shell scripts in files: those that a command runs, and those such as `scripts/lint.sh`."""

from __future__ import annotations

import re

from greengate import globs
from greengate.detect.script import Origin, Script
from greengate.detect.shell import Command
from greengate.detect.sources.options import read_options
from greengate.detect.survey import Survey

_USUAL = ("lint", "lint.sh", "check", "check.sh", "test", "test.sh", "typecheck.sh")


def scripts(survey: Survey, folder: str) -> list[Script]:
    paths = [
        path for shelf in ("scripts", "script") for path in survey.within(globs.join(folder, shelf), *_USUAL)
    ]
    return [
        Script(path.rpartition("/")[2].removesuffix(".sh"), folder, path, Origin.MATRIX, (survey.text(path),))
        for path in paths
        if _is_shell(survey, path)
    ]


def follow(survey: Survey, command: Command) -> list[Script] | None:
    name, *arguments = command.words
    if name in ("sh", "bash"):
        options = read_options(arguments, "-o", most_names=1)
        if not options.names:
            return None
        name, arguments = options.names[0], list(options.rest)
        if any(re.fullmatch(r"-[a-z]*c", option) for option, _ in options.given):
            return [Script("", command.dir, "", Origin.INLINE, (name,))]
        if options.has("-n"):
            return None
    elif "/" not in name:
        return None
    path = globs.join(command.dir, name)
    # Build tools' own wrappers, which the catalogue knows by name.
    if not _is_shell(survey, path) or path.endswith(("gradlew", "mvnw")):
        return None
    numbered = {str(number): "" for number in range(1, 10)} | {
        str(number): word for number, word in enumerate(arguments, 1)
    }
    variables = {**numbered, "@": " ".join(arguments), "*": " ".join(arguments)}
    return [
        Script("", command.dir, path, Origin.INLINE, (survey.text(path),), variables=(*variables.items(),))
    ]


def _is_shell(survey: Survey, path: str) -> bool:
    name = path.rpartition("/")[2]
    if "." in name:
        return name.endswith((".sh", ".bash")) and survey.has(path)
    return re.match(r"#!.{0,40}\b(ba|z)?sh\b", survey.text(path)) is not None
