"""The manual says only what is so."""

import dataclasses
import re
import shlex
import shutil
import typing

import click
import pytest

from greengate.config.layers import Layer
from greengate.config.settings import Settings
from greengate.config.validation import validate
from greengate.surfaces.cli.main import greengate
from projects import RUFF
from support import PROJECT

PAGES = [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", *sorted(PROJECT.glob("docs/*.md"))]
CONTEXT = click.Context(greengate)
COMMANDS = {name: greengate.get_command(CONTEXT, name) for name in greengate.list_commands(CONTEXT)}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def flags_of(command):
    names = command.list_commands(CONTEXT) if isinstance(command, click.Group) else ()
    nested = [command.get_command(CONTEXT, name) for name in names]
    own = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    return own.union(["--help"], *map(flags_of, nested))


def keys_of(table):
    for field in dataclasses.fields(table):
        yield field.name
        for kind in (field.type, *typing.get_args(field.type)):
            yield from keys_of(kind) if dataclasses.is_dataclass(kind) else ()


@each_page
def test_every_command_and_flag_exists(page):
    inline = re.findall(r"`greengate ([^`]+)`", page.read_text(encoding="utf-8"))
    typed = re.findall(r"(?m)^greengate (.+)", "".join(blocks(page, "sh")))
    for line in (*inline, *typed):
        name, *words = line.partition(" #")[0].split()
        command = greengate if name.startswith("-") else greengate.get_command(CONTEXT, name)
        flags = {word.strip("[]").partition("=")[0] for word in words if word.lstrip("[").startswith("--")}
        assert name == "hook" or flags <= flags_of(command), line


@each_page
def test_every_example_of_configuration_is_valid(page):
    for text in blocks(page, "toml"):
        assert (
            validate([Layer(page.name, "pyproject" if "[tool." in text else "toml", text.encode())])
            != Settings()
        )


@each_page
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_keys_in_the_manual_are_those_of_the_settings():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    keys = set(keys_of(Settings))
    assert {key for key in keys if not re.search(rf"[`.]{key}`|^{key} = ", manual, re.MULTILINE)} == set()
    page = (PROJECT / "docs/configuration.md").read_text(encoding="utf-8")
    assert set(re.findall(r"(?m)^\| `([a-z_]+)` \|", page)) <= keys


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_an_example(name):
    assert f"greengate {name}" in COMMANDS[name].help.partition("Example")[2]


def test_shell_completion(repo):
    done = repo.gate(_GREENGATE_COMPLETE="bash_complete", COMP_WORDS="greengate run --sh", COMP_CWORD="2")
    assert sorted(done.stdout.split()) == ["plain,--shard", "plain,--show-known"]
    assert "complete" in repo.gate(_GREENGATE_COMPLETE="bash_source").stdout


def test_the_readmes_commands_work_in_an_empty_home(repo):
    home = repo.scratch / "home"
    places = {
        "UV_TOOL_DIR": home / "tools",
        "UV_TOOL_BIN_DIR": repo.scratch / "bin",
        "PI_CODING_AGENT_DIR": home / "pi",
    }
    env = {name: str(path) for name, path in places.items()}
    install, *lines = (
        line for block in blocks(PAGES[0], "sh") for line in block.splitlines() if line != ".ci/run"
    )
    repo.at(PROJECT).sh(*shlex.split(install), **env)
    assert repo.sh("sh", "-c", "command -v greengate").stdout.strip() == str(repo.scratch / "bin/greengate")
    repo.commit({**RUFF, "a.py": "import os\n"})
    repo.write({"a.py": "import os\n\nA = 1\n"})
    for line in (*lines, *re.findall(r"(?m)^\| `(greengate .*?)` \|", PAGES[0].read_text(encoding="utf-8"))):
        repo.sh(*shlex.split(line), HOME=str(home), PI_OFFLINE="1", **env)


def test_the_ecosystem_in_contributing_needs_no_other_edit(repo):
    checkout = repo.scratch / "checkout"
    shutil.copytree(PROJECT / "src", checkout / "src")
    for text in blocks(PAGES[1], "python"):
        if named := re.match(r"# (src/\S+)", text):
            (checkout / named[1]).parent.mkdir(exist_ok=True)
            (checkout / named[1]).write_text(text)
    repo.commit({".yamllint": ""})
    assert "yamllint ." not in repo.gate("detect").stdout
    assert "yamllint ." in repo.gate("detect", PYTHONPATH=str(checkout / "src")).stdout
