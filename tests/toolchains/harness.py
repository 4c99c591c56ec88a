"""The table of small red projects, one module of `cases` for each ecosystem, and the recordings made of them."""

import json
import pkgutil
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from greengate import tools

HERE = Path(__file__).parent
#: What stands for the project's folder in a recording.
ROOT = "/project"


@dataclass(frozen=True)
class Case:
    tool: str
    #: A project with one old failure, at `old`. A file that starts with `#!` is executable.
    files: dict[str, str]
    old: tuple[str, int]
    #: An edit that adds a failure at `new`. For a test, it breaks the code and leaves the test alone.
    change: dict[str, str]
    new: tuple[str, int]
    #: True where the old failure stops the tool early, so that the run is incomplete and never passes.
    stops: bool = False
    #: False for tests that have neither names nor a count, such as a program and its expected output.
    counts: bool = True
    #: An edit that makes the project load its code from `{root}`, the work tree, wherever it lies.
    leak: dict[str, str] = field(default_factory=dict)
    #: Commands that install the project, run before its first commit.
    setup: tuple[str, ...] = ()
    #: Files in the home folder that it needs and that no installer of ours can bring.
    needs: tuple[str, ...] = ()
    #: Tells apart two cases of one tool.
    variant: str = ""

    @property
    def name(self):
        return "-".join(filter(None, (self.tool, self.variant)))

    @property
    def id(self):
        return f"{tools.family_of(self.tool)}.{self.name}"

    @property
    def recording(self):
        return HERE / "recorded" / f"{self.name}-{tools.find(self.tool).verified}.json"

    def recorded(self):
        return json.loads(self.recording.read_text())


def every_case():
    modules = pkgutil.iter_modules([str(HERE / "cases")])
    return [case for module in modules for case in import_module(f"cases.{module.name}").CASES]
