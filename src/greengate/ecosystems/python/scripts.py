"""The commands of tox, nox, hatch, Poe and their like. They are evidence only: running them may install."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from greengate import globs
from greengate.detect.manifest import Table
from greengate.detect.script import Origin, Script, inline, kind_of
from greengate.detect.shell import UNKNOWN, Command
from greengate.detect.sources.options import read_options
from greengate.detect.survey import Survey, remembered

if TYPE_CHECKING:
    import ast

_TOX_VALUES = {
    **dict.fromkeys(("toxinidir", "tox_root"), "."),
    **dict.fromkeys(("envpython", "env_python"), "python"),
    "/": "/",
}


@remembered
def scripts(survey: Survey, folder: str) -> list[Script]:
    return [script for read in (_tasks, _hatch, _tox_ini, _tox_toml, _nox) for script in read(survey, folder)]


def follow(survey: Survey, command: Command) -> list[Script] | None:
    """`hatch run`, `pdm run` and their like take a script's name, or else a command."""
    words = command.words
    if words[0] == "poe":
        said = words[1:]
    elif words[:2] in (("hatch", "run"), ("pdm", "run"), ("pipenv", "run")):
        said = words[2:]
    elif words[0] == "task" or words[:2] in (("rye", "run"), ("pixi", "run"), ("mise", "run")):
        name, *rest = words[1 + (words[0] != "task") :] or ("",)
        return [each.given(rest) for each in _tasks(survey, command.dir) if each.name == name][:1] or None
    else:
        return None
    options = read_options([word for word in said if not word.startswith("+")], most_names=1)
    if not options.names:
        return None
    name = options.names[0].removeprefix("default:")
    named = [script.given(options.rest) for script in scripts(survey, command.dir) if script.name == name]
    return named[:1] or [inline([name.rpartition(":")[2], *options.rest], command.dir)]


def _filled(line: str) -> str:
    """A line of tox's or hatch's, with the defaults of its `{placeholders}`."""

    def value(use: re.Match[str]) -> str:
        name, _, default = use[1].partition(":")
        if name in ("posargs", "args"):
            return default
        return "." if name == "root" else _TOX_VALUES.get(name, UNKNOWN)

    for _ in range(3):
        line = re.sub(r"(?<!\$)\{([^{}]*+)\}", value, line)
    line = line.strip()
    return f"{line[1:]} || true" if line.startswith("-") else line


#: Each runner's command, a file that it reads, and the keys of its tasks there.
_TASK_TABLES = (
    ("pdm run", "pyproject.toml", "tool.pdm.scripts"),
    ("poe", "pyproject.toml", "tool.poe.tasks"),
    ("poe", "poe_tasks.toml", "tool.poe.tasks"),
    ("poe", "poe_tasks.toml", "tasks"),
    ("pipenv run", "Pipfile", "scripts"),
    ("rye run", "pyproject.toml", "tool.rye.scripts"),
    ("task", "pyproject.toml", "tool.taskipy.tasks"),
    ("pixi run", "pyproject.toml", "tool.pixi.tasks"),
    ("pixi run", "pixi.toml", "tasks"),
    ("mise run", "mise.toml", "tasks"),
    ("mise run", ".mise.toml", "tasks"),
)
#: The keys that list the tasks which a task runs.
_STEP_KEYS = ("deps", "depends", "depends-on", "composite", "chain", "sequence", "parallel", "switch")
_MAX_NESTING = 5


def _tasks(survey: Survey, folder: str) -> Iterator[Script]:
    for runner, file, keys in _TASK_TABLES:
        path = globs.join(folder, file)
        settings = survey.load(path, "toml").lenient()
        table = settings.table(*keys.split("."))
        item_type = settings.table("tool", "poe").text("default_array_item_task_type") or "ref"
        for name in table:
            task = table.get(name)
            if runner in ("pixi run", "mise run", "rye run") and isinstance(task, list):
                task = {"run" if runner == "mise run" else "cmd": task}
            lines = _task_lines(runner, {"cmd": task} if isinstance(task, str) else task, item_type)
            yield Script(name, folder, path, Origin.MATRIX, tuple(map(_filled, lines)))


def _task_lines(runner: str, value: object, item_type: str, depth: int = 0) -> Iterator[str]:
    """A task is a table or a list of steps. A step is another task's name, or a task written in place."""
    task = Table({"sequence": value} if isinstance(value, list) else value)
    item_type = task.text("default_item_type") or item_type
    for key in _STEP_KEYS if depth < _MAX_NESTING else ():
        steps = task.get(key)
        for step in steps if isinstance(steps, list) else ():
            kind = item_type if key in ("sequence", "parallel") else "ref"
            yield from _task_lines(
                runner, {kind: step} if isinstance(step, str) else step, item_type, depth + 1
            )
    if other := task.text("ref") or task.text("task"):
        yield f"{runner} {other}"
    command = shlex.join(task.texts("cmd")) if isinstance(task.get("cmd"), list) else task.text("cmd")
    if runner == "poe":  # Its `cmd` is one command, however many lines it takes.
        command = " ".join(re.sub(r"(?:^|\s)#.*", "", line) for line in command.split("\n"))
    folder = task.text("cwd") or task.text("dir")
    for line in filter(str.strip, (command, task.text("shell"), *task.texts("run"))):
        yield f"cd {shlex.quote(folder)}\n{line}" if folder else line


def _hatch(survey: Survey, folder: str) -> Iterator[Script]:
    for file, keys in (("hatch.toml", ("envs",)), ("pyproject.toml", ("tool", "hatch", "envs"))):
        path = globs.join(folder, file)
        environments = survey.load(path).lenient().table(*keys)
        for environment in environments:
            table = environments.table(environment, "scripts")
            prefix = "" if environment == "default" else f"{environment}:"
            for name in table:
                lines = [_filled(line) for line in table.texts(name)]
                # A line that starts with the name of another script runs that script.
                lines = [
                    f"hatch run {prefix}{line}" if name != line.partition(" ")[0] in table else line
                    for line in lines
                ]
                yield Script(prefix + name, folder, path, Origin.MATRIX, tuple(lines))


def _tox_ini(survey: Survey, folder: str) -> Iterator[Script]:
    path = globs.join(folder, "tox.ini")
    sections = survey.load(path)
    for section in (name for name in sections if name.partition(":")[0] == "testenv"):
        settings = sections.table(section)
        moved = _filled(settings.text("changedir") or settings.text("change_dir") or ".")
        named: dict[str, list[str]] = {}
        for line in filter(None, settings.text("commands").replace("\\\n", " ").split("\n")):
            # A line may be for some environments only, and is then named for them: `lint: flake8`.
            only = re.match(r"([\w!,.{}-]++): ", line)
            own = only and "!" not in only[1] and kind_of(only[1]) and only[1]
            step = f"cd {moved}\n{_filled(line[only.end() :] if only else line)}"
            named.setdefault(own or section.partition(":")[2] or "test", []).append(step)
        yield from (Script(name, folder, path, Origin.MATRIX, tuple(steps)) for name, steps in named.items())


def _tox_toml(survey: Survey, folder: str) -> Iterator[Script]:
    for file, keys in (("tox.toml", ()), ("pyproject.toml", ("tool", "tox"))):
        path = globs.join(folder, file)
        tox = survey.load(path).lenient().table(*keys)
        named = {
            "test": tox.table("env_run_base"),
            **{name: tox.table("env", name) for name in tox.table("env")},
        }
        for name, settings in named.items():
            if isinstance(listed := settings.get("commands"), list):
                steps = tuple(_tox_line(words) for words in listed if isinstance(words, list))
                yield Script(name, folder, path, Origin.MATRIX, steps)


def _tox_line(items: list[object]) -> str:
    words: list[str] = []
    for item in items:
        if isinstance(item, str):
            words.append(item)
        else:
            words += Table(item).texts("default") if Table(item).get("replace") == "posargs" else [UNKNOWN]
    return shlex.join(filter(None, (_filled(f"x{word}")[1:] for word in words)))


def _nox(survey: Survey, folder: str) -> Iterator[Script]:
    path = globs.join(folder, "noxfile.py")
    if not survey.has(path):
        return
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(survey.text(path))
    # It may be written for a newer Python, and is only evidence.
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for session in (node for node in module.body if isinstance(node, ast.FunctionDef)):
        runs = [
            node.args
            for node in ast.walk(session)
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "run"
        ]
        lines = tuple(shlex.join(filter(None, map(_nox_word, arguments))) for arguments in runs)
        yield Script(session.name, folder, path, Origin.MATRIX, lines)


def _nox_word(node: ast.expr) -> str:
    import ast

    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    passed = isinstance(node, ast.Starred) and getattr(node.value, "attr", "") == "posargs"
    return "" if passed else UNKNOWN
