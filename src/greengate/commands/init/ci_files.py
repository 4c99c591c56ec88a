"""A CI system's file for this project: its template, with the source and the set-up filled in."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

import yaml

from greengate.commands.init import ci_steps
from greengate.commands.init.ci_steps import set_up_of
from greengate.commands.source import PLACEHOLDER, Source
from greengate.detect.ci_setup import on_path
from greengate.errors import GreengateError
from greengate.model import Files, Profile
from greengate.values import frozen

_SET_UP = re.compile(r"^( *)(?:#|//) Set up the project here.*\n", re.MULTILINE)
_IMAGE = "python:3.12"

#: From the runtimes' versions and the install commands, the lines that stand for the template's comment.
SetUp = Callable[[Mapping[str, str], Sequence[str]], list[str]]


def _items(items: Sequence[object]) -> list[str]:
    return yaml.safe_dump(list(items), sort_keys=False, width=1000).splitlines() if items else []


def _github(runtimes: Mapping[str, str], commands: Sequence[str]) -> list[str]:
    steps = [
        {"uses": set_up.github, "with": dict(set_up.inputs(version))}
        for name, version in runtimes.items()
        if (set_up := set_up_of(name)).github
    ]
    lines = _items([*steps, *({"run": each} for each in commands)])
    # Unquoted, `1.25.1` would turn into a number once it is edited to `1.30`.
    return [re.sub(r"(-version: )(\d\S*)$", r"\1'\2'", line) for line in lines]


def _azure(runtimes: Mapping[str, str], commands: Sequence[str]) -> list[str]:
    steps = [
        {"task": task, "inputs": {"versionSpec": version if version.count(".") > 1 else f"{version}.x"}}
        for name, version in runtimes.items()
        if (task := set_up_of(name).azure)
    ]
    others = [
        f"# Install {name} here, if the image lacks it." for name in runtimes if not set_up_of(name).azure
    ]
    return [*others, *_items([*steps, *({"script": each} for each in commands)])]


def _image(runtimes: Mapping[str, str]) -> tuple[str, str]:
    """The ecosystem whose image a container job runs in, and that image."""
    for name, wanted in runtimes.items():
        if image := set_up_of(name).image:
            return name, image.format(wanted)
    version = runtimes.get("python")
    # greengate is installed with the image's Python, and needs 3.11.
    return "python", f"python:{version}" if version and int(f"{version}.99".split(".")[1]) >= 11 else _IMAGE


def _in_image(runtimes: Mapping[str, str], commands: Sequence[str], key: str | None = None) -> list[str]:
    own, _ = _image(runtimes)
    python = ["apt-get update -q && apt-get install -qy python3-venv"] * (own != "python")
    others = [
        f"# Install {name} here: the image lacks it." for name in runtimes if name not in (own, "python")
    ]
    return [*others, *_items([{key: each} if key else each for each in (*python, *commands)])]


def _travis(runtimes: Mapping[str, str], commands: Sequence[str]) -> list[str]:
    ways = {name: set_up_of(name).travis for name in runtimes if name != "python"}
    others = [f"# Install {name} here, if the image lacks it." for name, way in ways.items() if not way]
    return [*others, *_items([*(way.format(runtimes[name]) for name, way in ways.items() if way), *commands])]


def _jenkins(_runtimes: Mapping[str, str], commands: Sequence[str]) -> list[str]:
    escaped = (each.replace("\\", "\\\\").replace("'", "\\'") for each in commands)
    return [f"sh '{each}'" for each in escaped]


@frozen
class System:
    template: str
    #: Where the system looks for its file.
    path: str
    set_up: SetUp
    #: What puts the folder `{}` on PATH for the later steps; empty if no step can.
    on_path: str = on_path("{}")


SYSTEMS = {
    "github": System("github.yml", ".github/workflows/greengate.yml", _github, 'echo {} >>"$GITHUB_PATH"'),
    "gitlab": System("gitlab.yml", ".gitlab-ci.yml", _in_image),
    "azure": System("azure.yml", "azure-pipelines.yml", _azure, 'echo "##vso[task.prependpath]{}"'),
    "circleci": System(
        "circleci.yml",
        ".circleci/config.yml",
        partial(_in_image, key="run"),
        """echo 'export PATH={}:$PATH' >>"$BASH_ENV\"""",
    ),
    "bitbucket": System("bitbucket.yml", "bitbucket-pipelines.yml", _in_image),
    "buildkite": System(
        "buildkite.yml",
        ".buildkite/pipeline.yml",
        lambda _, commands: _items(commands),
        "export PATH={}:$$PATH",
    ),
    "jenkins": System("Jenkinsfile", "Jenkinsfile", _jenkins, ""),
    "travis": System("travis.yml", ".travis.yml", _travis),
}


def system_of(paths: Collection[str], remote: str) -> str:
    """The system whose files the repository has; with none, the one that its host offers."""
    used = [name for name, system in SYSTEMS.items() if system.path in paths]
    used += ["github"] if any(path.startswith(".github/workflows/") for path in paths) else []
    hosts = [name for name in ("github", "gitlab", "bitbucket", "azure") if name in remote.lower()]
    if found := [name for name in used if name in hosts] or used or hosts:
        return found[0]
    raise GreengateError(
        "This repository has no CI file, and its remote does not show which system it would use.",
        f"Name one, as in `greengate init --ci github`. Choose from: {', '.join(SYSTEMS)}.",
    )


def templates() -> Path:
    """The wheel has a copy of the checkout's folder."""
    packaged = Path(__file__).with_name("ci-templates")
    return packaged if packaged.is_dir() else Path(__file__).parents[4] / packaged.name


def _with_hooks_input(source: Source, step: re.Match[str]) -> str:
    is_ours = step[0].split()[-1] == source.action
    return step[0] + f"{step[1]}  with:\n{step[1]}    args: --allow hooks\n" * is_ours


def render(system: System, source: Source, profile: Profile, files: Files, branch: str) -> str:
    text = (templates() / system.template).read_text(encoding="utf-8")
    runtimes = ci_steps.runtimes(profile, files)
    if re.fullmatch(r"[A-Za-z][\w./-]*", branch):
        text = re.sub(r"\bmain\b", branch, text)
    text = text.replace(PLACEHOLDER.requirement, source.requirement)
    if f"uses: {PLACEHOLDER.action}" in text:
        text = text.replace(f"uses: {PLACEHOLDER.action}", f"uses: {source.action}")
    text = text.replace(f"image: {_IMAGE}", f"image: {_image(runtimes)[1]}")
    if any(check.hook for check in profile.checks):
        text = re.sub(r'(greengate"? ci)\b', r"\1 --allow hooks", text)
        text = re.sub(r"(?m)^( *)- uses: \S+@.*\n", partial(_with_hooks_input, source), text)
    comment = "//" if system.template == "Jenkinsfile" else "#"
    exported = re.escape(on_path("FOLDER")).replace("FOLDER", r"(\S+)")
    commands = (
        re.sub(exported, lambda found: system.on_path.format(found[1]), command)
        for command in ci_steps.install_commands(profile, files)
    )
    lines = system.set_up(runtimes, list(filter(None, commands)))
    lines += (f"{comment} {each}" for each in ci_steps.left_to_the_user(profile, files))
    return _SET_UP.sub(lambda match: "".join(f"{match[1]}{line}\n" for line in lines) or match[0], text)
