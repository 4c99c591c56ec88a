"""The steps of a project's CI, with the folder that each runs in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from greengate.detect.manifest import Table
from greengate.detect.script import Origin, Script
from greengate.detect.shell import UNKNOWN, enter
from greengate.detect.survey import Survey
from greengate.tools import registry

#: Each system's folder, and the names of its files there.
_SYSTEMS = (
    ("GitHub Actions", ".github/workflows", ("*.yml", "*.yaml")),
    ("GitLab CI", ".", (".gitlab-ci.yml",)),
    ("GitLab CI", ".gitlab/ci", ("*.yml",)),
    ("CircleCI", ".circleci", ("config.yml",)),
    ("Azure Pipelines", ".", ("azure-pipelines*.y*ml", ".azure-pipelines.y*ml")),
    ("Azure Pipelines", ".azure-pipelines", ("*.yml", "*.yaml")),
    ("Travis CI", ".", (".travis.yml",)),
    ("Jenkins", ".", ("Jenkinsfile",)),
    ("Buildkite", ".buildkite", ("*.yml", "*.yaml")),
    ("Bitbucket Pipelines", ".", ("bitbucket-pipelines.yml",)),
)
_COMMAND_KEYS = ("run", "script", "bash", "command", "commands")
_FOLDER_KEYS = ("working-directory", "workingDirectory", "working_directory", "workdir")
_TOLERANT_KEYS = ("continue-on-error", "continueOnError", "allow_failure", "soft_fail")
#: What an action runs. `{name}` is one of its inputs, and `{name:x}` has a default.
_ACTIONS = registry.commands("action")
_MAX_DEPTH = 12


def files(survey: Survey) -> dict[str, str]:
    """The system that reads each file."""
    return {path: system for system, folder, names in _SYSTEMS for path in survey.within(folder, *names)}


def scripts(survey: Survey, folder: str) -> Iterator[Script]:
    for path, system in files(survey).items() if folder == "." else ():
        if system == "Jenkins":
            yield from _jenkins(path, survey.text(path))
        elif _runs_on_changes(pipeline := survey.load(path).lenient()):
            yield from _steps(path, pipeline.data, Script("", ".", path, Origin.CI, ()), set())


def unknown_actions(survey: Survey) -> Iterator[tuple[str, str]]:
    """Each published action that checks a change and whose command is not known, with its workflow."""
    for path, system in files(survey).items():
        if system == "GitHub Actions" and _runs_on_changes(workflow := survey.load(path).lenient()):
            jobs = workflow.table("jobs")
            steps = (step for job in jobs for step in jobs.table(job).tables("steps"))
            names = dict.fromkeys(step.text("uses").partition("@")[0] for step in steps)
            yield from ((path, name) for name in names if name[:1].isalnum() and name.lower() not in _ACTIONS)


def _runs_on_changes(pipeline: Table) -> bool:
    """False for a workflow that only runs on a schedule, by hand or for a release."""
    events = pipeline.texts("on") or list(pipeline.table("on"))
    return not events or any(
        re.search("push|pull_request|merge_group|workflow_call", each) for each in events
    )


def _steps(path: str, node: object, outer: Script, seen: set[int], depth: int = 0) -> Iterator[Script]:
    """The commands anywhere below a node. The systems nest them differently but name them alike."""
    # An alias is the same object as its anchor, and is read once.
    if not isinstance(node, dict | list) or id(node) in seen or depth > _MAX_DEPTH:
        return
    seen.add(id(node))
    if isinstance(node, list):
        for item in node:
            yield from _steps(path, item, outer, seen, depth + 1)
        return
    table = Table(node)
    if any(table.text(key).lower() == "true" for key in _TOLERANT_KEYS):
        return
    variables = dict(outer.variables)
    for key in ("env", "variables", "environment"):
        variables |= {name: _filled(text, variables) for name, text in table.table(key).strings().items()}
    folder = _folder(table, variables) or outer.dir
    lines = [line for key in _COMMAND_KEYS for line in table.texts(key)] or _action(table)
    lines = [*table.texts("before_script"), *lines] if "script" in table else lines
    text = _filled("\n".join(lines), variables, azure=path.lstrip(".").startswith("azure"))
    here = Script(outer.name, folder, path, Origin.CI, (), variables=tuple(variables.items()))
    if text:
        line = f"cd {UNKNOWN}\n{text}" if folder == UNKNOWN else text
        start = "." if folder == UNKNOWN else folder
        yield Script(outer.name, start, path, Origin.CI, (line,), variables=here.variables)
    for key in (key for key in table if key not in ("with", "strategy", "on", "env", "defaults")):
        job = key if not outer.name and key not in ("jobs", "steps", "stages", "pipelines") else outer.name
        inner = Script(job, folder, path, Origin.CI, (), variables=here.variables)
        yield from _steps(path, table.get(key), inner, seen, depth + 1)


def _folder(table: Table, variables: Mapping[str, str]) -> str | None:
    places = (table, table.table("defaults", "run"), table.table("with"))
    named = next((place.text(key) for place in places for key in _FOLDER_KEYS if place.text(key)), "")
    # CircleCI names the checkout itself by a path from the home folder.
    if not named or named.startswith(("~", "/")):
        return None
    return enter(".", _filled(named, variables))


def _action(step: Table) -> list[str]:
    template = _ACTIONS.get(step.text("uses").partition("@")[0].lower(), "")
    inputs = step.table("with")
    return [re.sub(r"\{([\w-]++):?([^{}]*+)\}", lambda use: inputs.text(use[1]) or use[2], template)]


def _filled(text: str, variables: Mapping[str, str], *, azure: bool = False) -> str:
    def value(use: re.Match[str]) -> str:
        name = (use[1] or "").strip()
        return "." if name == "github.workspace" else variables.get(name.removeprefix("env."), UNKNOWN)

    text = re.sub(r"\$\{\{([^{}]*+)\}\}|<< ?[\w-]++\.[\w.-]++ ?>>", value, text)
    return re.sub(r"\$\(([\w.]++)\)", value, text) if azure else text


def _jenkins(path: str, text: str) -> Iterator[Script]:
    """Its `sh` steps. A `dir('x') { … }` block moves them."""
    strings = r"""'''(?s:(.*?))(?:'''|\Z)|\"\"\"(?s:(.*?))(?:\"\"\"|\Z)|'([^'\n]*+)'|"([^"\n]*+)\""""
    folders, entering = ["."], "."
    for token in re.finditer(rf"\b(sh|dir)[\s(]{{1,40}}+(?:script:\s?)?(?:{strings})|[{{}}]", text):
        said = next(filter(None, token.groups()[1:]), "")
        if token[1] == "sh" and folders[-1] != UNKNOWN:
            yield Script("", folders[-1], path, Origin.CI, (said,))
        elif token[1] == "dir":
            entering = UNKNOWN if "$" in said else said
        elif token[0] == "{":
            folders.append(enter(folders[-1], entering))
            entering = "."
        elif token[0] == "}" and len(folders) > 1:
            folders.pop()
