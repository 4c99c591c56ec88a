"""The small failing projects in each `tests/ecosystems/NAME/cases.py`, and the recordings made of them."""

import json
import runpy
from dataclasses import dataclass, field
from pathlib import Path

from greengate import tools

HERE = Path(__file__).parent
ECOSYSTEMS = HERE.parent / "ecosystems"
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
        return recording_path(self.tool, self.name)

    def recorded(self):
        return json.loads(self.recording.read_text())


def recording_path(tool, name):
    return ECOSYSTEMS / tools.family_of(tool) / "recorded" / f"{name}-{tools.find(tool).verified}.json"


def every_case():
    return [case for path in sorted(ECOSYSTEMS.glob("*/cases.py")) for case in runpy.run_path(path)["CASES"]]
