"""A justfile's recipes, with their dependencies, variables and default arguments."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Mapping
from itertools import takewhile

from greengate import globs
from greengate.detect.script import RUNNER_FILES, Origin, Script
from greengate.detect.shell import UNKNOWN, Command
from greengate.detect.sources.options import read_options
from greengate.detect.survey import Survey, remembered

_NAMES = RUNNER_FILES["just"]
_STRING = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_RECIPE = rf"""@?([\w-]++)((?:{_STRING}|[^:"'\n])*+):(?!=)(.*)"""
_PARAMETER = rf"""([*+]?)\$?([\w-]++)(?:=({_STRING}|\S++))?"""


def scripts(survey: Survey, folder: str) -> list[Script]:
    return list(_recipes(survey, folder).values())


@remembered
def _recipes(survey: Survey, folder: str) -> Mapping[str, Script]:
    path = survey.first(folder, *_NAMES)
    text = re.sub(r"\\\n[ \t]*", " ", survey.text(path))
    values = {
        name: _literal(value)
        for name, value in re.findall(r"(?m)^(?:export[ \t]++)?([\w-]++)[ \t]*+:=(.*)", text)
    }
    recipes: dict[str, Script] = {}
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if not path or not (header := re.fullmatch(_RECIPE, line)):
            continue
        name, needed = header[1], re.findall(r"\(([\w-]++)[^()]*+\)|([\w-]+)", header[3].partition("#")[0])
        given = {
            parameter: _literal(default) if default else "" if many == "*" else UNKNOWN
            for many, parameter, default in re.findall(_PARAMETER, header[2])
        }
        known = ChainMap(given, values)
        following = (lines[index] for index in range(at + 1, len(lines)))
        body = [_filled(each, known) for each in takewhile(lambda each: each[:1] in " \t", following) if each]
        if body and body[0].startswith("#!"):
            body = ["\n".join(body) if re.search(r"\b(ba|z)?sh\b", body[0]) else UNKNOWN]
        moved = re.match(rf"\[working-directory[:(] *({_STRING})", lines[at - 1])
        prefix = f"cd {moved[1]}\n" if moved else ""
        steps = (*(f"just {''.join(each)}" for each in needed), *(prefix + each for each in body))
        recipes[name] = Script(name, folder, path, Origin.TASK, steps, launch=("just", name))
    return recipes


def _literal(expression: str) -> str:
    return expression.strip()[1:-1] if re.fullmatch(_STRING, expression.strip()) else UNKNOWN


def _filled(line: str, values: Mapping[str, str]) -> str:
    line = re.sub(r"\{\{([^{}]*+)\}\}", lambda use: values.get(use[1].strip(), UNKNOWN), line.strip())
    line = line.removeprefix("@")
    return f"{line.lstrip('-@')} || true" if line.startswith("-") else line


def follow(survey: Survey, command: Command) -> list[Script] | None:
    if command.words[0] != "just":
        return None
    options = read_options(command.words[1:], "-d --working-directory -f --justfile")
    path = survey.nearest(command.dir, *_NAMES)
    if not path or options.given:
        return None
    recipes = _recipes(survey, globs.parent(path))
    names = options.names or list(recipes)[:1]
    return [recipes[name] for name in takewhile(recipes.__contains__, names)] or None
