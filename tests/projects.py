"""Small projects that are already red, for the tests of the engine."""

RUFF = {
    "ruff.toml": '[lint]\nselect = ["F"]\n',
    ".gitignore": "__pycache__/\n.*_cache/\n.venv/\n*.egg-info/\n",
}
MYPY = {"mypy.ini": "[mypy]\n", ".gitignore": RUFF[".gitignore"]}
PYTEST = {"pytest.ini": "[pytest]\npythonpath = .\n", ".gitignore": RUFF[".gitignore"]}

UNITS = """\
import sys


def metres(feet: float) -> float:
    return feet * 0.3048


def name() -> int:
    return "metre"
"""
#: One old lint error, one old type error and one old failing test.
LAB = {
    **RUFF,
    **MYPY,
    **PYTEST,
    "lab/__init__.py": "",
    "lab/units.py": UNITS,
    "lab/track.py": "from lab.units import metres\n\n\ndef lap() -> float:\n    return metres(1312)\n",
    "tests/test_units.py": """\
from lab.units import metres, name


def test_metres():
    assert metres(10) == 3.048


def test_name():
    assert name() == "meter"
""",
}


def own_check(command, name="own", kind="lint", **keys):
    """A `[[checks]]` entry; the values of `keys` are TOML."""
    more = "".join(f"{key} = {value}\n" for key, value in keys.items())
    return f"[[checks]]\nid = '{name}'\nkind = '{kind}'\ncommand = '''{command}'''\n{more}"


#: A quick check that finds each `BAD` in the text files, and an old one for it to find.
GREP = {
    "greengate.toml": own_check("sh check.sh"),
    "check.sh": "! grep -Hn BAD -- *.txt\n",
    "old.txt": "BAD old\n",
}
