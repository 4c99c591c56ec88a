"""Which tests an edit reaches, by what the real pytest recorded of one project."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from greengate.ecosystems.python import instrumenting
from greengate.ecosystems.python.record import Reach, Record
from greengate.model import Change, Edit
from greengate.store import cache
from greengate.tools.instrumenting import Wanted
from support import MemoryFiles, Repo

CODE = """\
import functools

SIDES = 4
UNITS = {}
TABLE = {}


def area(width, height):
    return width * height


def perimeter(side):
    return SIDES * side


def measure():
    return 12


@functools.cache
def foot():
    return measure()


def weigh():
    return 16


def pound():
    found = UNITS.get("pound")
    if found is None:
        found = UNITS["pound"] = weigh()
    return found


def parse():
    return 3


def log():
    return "loaded"


def load():
    for size in [parse()]:
        TABLE["yard"] = size
    log()


def start():
    return 0


def grid():
    return [1]


class Shape:
    def name(self):
        return "shape"


class Square(Shape):
    def __init__(self):
        self.side = 1


ORIGIN = start()
"""
TESTS = """\
import subprocess
import sys
from pathlib import Path

import pytest

import shapes


@pytest.fixture(scope="module")
def grid():
    return shapes.grid()
""" + "".join(
    f"\n\ndef test_{head}:\n    assert {claim}\n"
    for head, claim in {
        "area()": "shapes.area(2, 3) == 6",
        "perimeter()": "shapes.perimeter(1) == 4",
        "foot()": "shapes.foot() == 12",
        "yard()": "shapes.foot() * 3 == 36",
        "pound()": "shapes.pound() == 16",
        "stone()": "shapes.pound() * 14 == 224",
        "load()": "not shapes.load()",
        "table()": "shapes.TABLE.get('yard', 3) == 3",
        "row(grid)": "grid",
        "column(grid)": "grid",
        "name()": "shapes.Square().name() == 'shape'",
        "data()": "Path('sizes.csv').read_text()",
        "child()": "subprocess.run([sys.executable, '-S', '-c', '']).returncode == 0",
    }.items()
)
FILES = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shapes.py": CODE,
    "sizes.csv": "1\n",
    "unread.bin": "1\n",
    "README.md": "Shapes.\n",
    "test_shapes.py": TESTS,
    "test_other.py": "def test_other():\n    pass\n",
}
ALL = None


@pytest.fixture(scope="module", params=[(), ("-n", "2")], ids=["one process", "xdist"])
def record(request, tmp_path_factory):
    root, folder = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("plugin")
    Repo(root, folder).write(FILES)
    wanted = Wanted(("pytest",), ".", request.param, {}, MemoryFiles(FILES), root, folder, {})
    added = instrumenting.pytest(replace(wanted, records=True))
    command = [sys.executable, "-m", "pytest", "-W", "error", *added.flags]
    subprocess.run(command, cwd=root, env={**os.environ, **added.variables}, check=True)
    return cache.unpacked(added.read().record, Record)


def code(old, new):
    assert old in CODE
    return {"shapes.py": CODE.replace(old, new)}


EDITS = {
    "a body": (code("width * height", "0"), "area"),
    "a signature": (code("(width, height)", "(width)"), "area"),
    "a constant": (code("SIDES = 4", "SIDES = 5"), "perimeter"),
    "behind a cache": (code("return 12", "return 1"), "foot yard"),
    "behind a table of results": (code("return 16", "return 1"), "pound stone"),
    "stored for a later test": (code("return 3", "return 1"), "load table"),
    "beside what is stored": (code('"loaded"', '""'), "load"),
    "in a shared fixture": (code("[1]", "[]"), "row column"),
    "a method that overrides": (
        code("side = 1\n", "side = 1\n\n    def name(self):\n        pass\n"),
        "name",
    ),
    "a comment": (code("SIDES = 4", "SIDES = 4  # A square."), ""),
    "a new function": (code("def start", "def volume():\n    pass\n\n\ndef start"), ""),
    "a file that is opened": ({"sizes.csv": ""}, "data"),
    "a document": ({"README.md": ""}, ""),
    "a file of tests": ({"test_other.py": "def test_other():\n    assert 0\n"}, "other"),
    "a function that runs at import": (code("return 0", "return 1"), ALL),
    "a statement that runs at import": (code("ORIGIN =", "print()\nORIGIN ="), ALL),
    "a syntax error": (code("def area", "def"), ALL),
    "an unknown file": ({"unread.bin": ""}, ALL),
    "a deleted file": ({"README.md": None}, ALL),
    "a module that hides a standard one": ({"json.py": ""}, ALL),
}


@pytest.mark.parametrize(("edit", "expected"), EDITS.values(), ids=EDITS)
def test_an_edit_reaches_its_tests_and_those_that_start_a_program(record, edit, expected):
    new = MemoryFiles({path: text for path, text in (FILES | edit).items() if text is not None})
    edits = (Edit(path if path in FILES else None, path if path in new.paths else None) for path in edit)
    reach = Reach(record, new)
    reach.add(Change(MemoryFiles(FILES), new, tuple(edits)))
    names = [each.rpartition("::test_")[2] for each in record.ids]
    reached = {name for at, name in enumerate(names) if reach.tests >> at & 1}
    assert reached == ({*names} if expected is ALL else {*expected.split(), "child"})
