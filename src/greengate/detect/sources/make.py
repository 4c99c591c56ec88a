"""A Makefile's targets, with their prerequisites and simple variables. Make itself is never asked."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from greengate import globs
from greengate.detect.script import RUNNER_FILES, Origin, Script
from greengate.detect.shell import FILES, UNKNOWN, Command, enter, split_assignments
from greengate.detect.sources.options import read_options
from greengate.detect.survey import Survey, remembered

_NAMES = RUNNER_FILES["make"]
_ASSIGNMENT = r"(?:(?:export|override)\s++)?([\w.-]++)\s*+([:?+!]{0,2})=(.*)"
_MAX_DEPTH = 10
_MAX_VALUE = 10_000
_MAX_READINGS = 50


@dataclass
class _Rule:
    prerequisites: list[str] = field(default_factory=list)
    recipe: list[str] = field(default_factory=list)


class _Variables:
    def __init__(self, given: Mapping[str, str]):
        self.given = given
        self.values = {"MAKE": "make", "CURDIR": ".", "PWD": ".", "RM": "rm -f", "@": UNKNOWN}
        self.expanded: dict[str, str] = {}
        #: Those set with `:=`. What is added to one is expanded at once too.
        self.simple: set[str] = set()

    def assign(self, name: str, operator: str, value: str, *, conditional: bool) -> None:
        if operator == "!" or (conditional and self.values.get(name, value) != value and operator != "?"):
            self.values[name] = UNKNOWN
        elif operator == "+":
            longer = f"{self.values.get(name, '')} {self._settled(value) if name in self.simple else value}"
            self.values[name] = longer if len(longer) < _MAX_VALUE else UNKNOWN
        elif operator != "?" or name not in self.values:
            self.values[name] = self._settled(value) if ":" in operator else value
            (self.simple.add if ":" in operator else self.simple.discard)(name)
        self.expanded.clear()

    def _settled(self, value: str) -> str:
        return self.expand(value).replace("$", "$$")

    def expand(self, text: str, depth: int = 0, *, in_recipe: bool = False) -> str:
        pieces, at = [], 0
        while (start := text.find("$", at)) >= 0:
            pieces.append(text[at:start])
            at = _reference_end(text, start + 1)
            name = text[start + 1 : at]
            pieces.append("$" if name == "$" else self._value(name[1:-1] or name, depth, in_recipe))
        return "".join([*pieces, text[at:]])

    def _value(self, name: str, depth: int, in_recipe: bool) -> str:
        if depth > _MAX_DEPTH:
            return UNKNOWN
        if name.startswith("wildcard "):
            return self.expand(name.removeprefix("wildcard "), depth + 1)
        if loop := re.fullmatch(r"foreach +(\w+),[^,]*,(.*)", name):
            body = re.sub(rf"\$[({{]{loop[1]}[)}}]", UNKNOWN, loop[2])
            return self.expand(body, depth + 1, in_recipe=in_recipe)
        if name.startswith(("info ", "warning ")):
            return ""
        if name.startswith("shell ") and in_recipe:
            return f"$({self.expand(name.removeprefix('shell '), depth + 1)})"
        if found := re.match(r"shell (?:command -v|which) ([\w-]+)", name):
            return found[1]
        if not re.fullmatch(r"[\w.@-]+", name):
            return FILES if re.match(r"shell (find|git ls-files) ", name) else UNKNOWN
        if name not in self.expanded:
            # Make reads a variable that nothing sets as empty, unless a file that we did not read sets it.
            value = self.expand(
                self.given.get(name, self.values.get(name, self.values.get("", ""))), depth + 1
            )
            self.expanded[name] = value if len(value) < _MAX_VALUE else UNKNOWN
        return self.expanded[name]


def _reference_end(text: str, at: int) -> int:
    if text[at : at + 1] not in ("(", "{"):
        return at + 1
    depth = 0
    for index in range(at, len(text)):
        depth += (text[index] in "({") - (text[index] in ")}")
        if not depth:
            return index + 1
    return len(text)


def scripts(survey: Survey, folder: str) -> list[Script]:
    return list(_targets(survey, folder, ()).values())


@remembered
def _targets(survey: Survey, folder: str, given: tuple[tuple[str, str], ...]) -> Mapping[str, Script]:
    path = survey.first(folder, *_NAMES)
    if not path:
        return {}
    variables = _Variables(dict(given))
    rules = _rules(_lines(survey, path, folder, variables, {path}), variables)

    def lines(rule: _Rule) -> tuple[str, ...]:
        needed = variables.expand(" ".join(rule.prerequisites)).split()
        recipe = [_shell(variables.expand(line, in_recipe=True)) for line in rule.recipe]
        recipe = ["\n".join(recipe)] if ".ONESHELL" in rules else recipe
        return (*(f"make {shlex.quote(name)}" for name in needed if name in rules), *recipe)

    return {
        name: Script(name, folder, path, Origin.TASK, lines(rule), launch=("make", name))
        for name, rule in rules.items()
        if not name.startswith(".") and "%" not in name
    }


def _shell(line: str) -> str:
    command = line.lstrip("@+- \t")
    return f"{command} || true" if "-" in line[: len(line) - len(command)] else command


def _lines(survey: Survey, path: str, folder: str, variables: _Variables, seen: set[str]) -> Iterator[str]:
    defining = False
    for line in re.sub(r"\\\n[ \t]*", " ", survey.text(path)).split("\n"):
        keyword, _, rest = line.strip().replace("\t", " ").partition(" ")
        if defining or keyword == "define":
            if not defining:
                variables.assign(rest.strip(" =:"), "", UNKNOWN, conditional=False)
            defining = keyword != "endef"
        elif keyword in ("include", "-include", "sinclude") and not line.startswith("\t"):
            for included in (globs.join(folder, name) for name in variables.expand(rest).split()):
                if survey.has(included) and included not in seen:
                    seen.add(included)
                    yield from _lines(survey, included, folder, variables, seen)
                elif keyword == "include":
                    variables.assign("", "", UNKNOWN, conditional=False)
        else:
            yield line


def _rules(lines: Iterator[str], variables: _Variables) -> dict[str, _Rule]:
    rules: dict[str, _Rule] = {}
    current: list[_Rule] = []
    conditions = 0
    for line in lines:
        text = line.partition("#")[0].strip()
        prefix = variables.values.get(".RECIPEPREFIX", "")[:1] or "\t"
        if line.startswith(prefix) and current:
            for rule in current:
                rule.recipe.append(line[1:])
        elif keyword := re.match(r"(ifn?eq|ifn?def|else|endif)\b", text):
            conditions += {"else": 0, "endif": -1}.get(keyword[1], 1)
        elif assignment := re.fullmatch(_ASSIGNMENT, text):
            variables.assign(assignment[1], assignment[2], assignment[3].strip(), conditional=conditions > 0)
            current = []
        elif line.startswith("  ") and current and not conditions:
            # An editor made spaces of its tab. Make refuses it, but it still shows what the project runs.
            for rule in current:
                rule.recipe.append(line)
        elif ":" in text:
            names, _, after = text.partition(":")
            needed, _, command = after.lstrip(":").partition(";")
            current = [rules.setdefault(name, _Rule()) for name in variables.expand(names).split()]
            for rule in current:
                rule.prerequisites += [] if "=" in needed else [needed]
                rule.recipe += [command] if command else []
    return rules


def follow(survey: Survey, command: Command) -> list[Script] | None:
    if command.words[0] not in ("make", "gmake"):
        return None
    options = read_options(command.words[1:], "-C --directory -f --file")
    folder = enter(command.dir, options.value("-C --directory", "."))
    given, _ = split_assignments([name for name in options.names if "=" in name])
    if folder == UNKNOWN or options.has("-f --file"):
        return None
    # Each set of variables has the Makefile read again.
    readings: set[object] = survey.remember((follow, folder), set)
    readings.add(tuple(given.items()))
    if given and len(readings) > _MAX_READINGS:
        return None
    targets = _targets(survey, folder, tuple(given.items()))
    names = [
        name for name in options.names if "=" not in name and not name.isdigit() and name != FILES
    ] or list(targets)[:1]
    return [targets[name] for name in names] if names and all(name in targets for name in names) else None
