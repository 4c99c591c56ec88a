"""Notebooks are parsed, matched and reviewed cell by cell."""

import json

import pytest

from greengate import notebooks
from greengate.tools.reading import Output, parse
from support import MemoryFiles

RUFF = {"pyproject.toml": '[tool.ruff.lint]\nselect = ["F"]\n'}
REVIEW_ONLY = {"greengate.toml": "review_only = true\n"}
TOKEN = "gh" + "p_" + "aB3dE6gH9jK2mN5pQ8sT" + "1vW4yZ7bC0eF3hJ6"


def notebook(*cells, output="", indent=1, split=True):
    """A cell that starts with `md:` is Markdown."""
    outputs = [{"name": "stdout", "output_type": "stream", "text": [output]}] if output else []
    code = {"cell_type": "code", "execution_count": None, "outputs": outputs}
    listed = [
        {
            **({"cell_type": "markdown"} if cell.startswith("md:") else code),
            "metadata": {},
            "source": cell.splitlines(True) if split else cell,
        }
        for cell in cells
    ]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=indent)


def places(run):
    return [(each["rule"], each["cell"], each["cell_line"]) for each in run.findings()]


def test_each_line_knows_its_place_in_the_file():
    text = notebook('md:"source": [', 'a = "\\n"\n\nb = 2', output="one\ntwo")
    lines = notebooks.read(text.encode()).lines
    assert [(line.text, line.cell, line.in_cell) for line in lines] == [
        *[('md:"source": [', 1, 1), ('a = "\\n"', 2, 1), ("", 2, 2), ("b = 2", 2, 3)],
        *[("one", 2, None), ("two", 2, None)],
    ]
    assert all(json.dumps(line.text)[1:-1] in text.split("\n")[line.in_file - 1] for line in lines)


@pytest.mark.parametrize("text", ["[]", '{"cells": 1}', '{"cells": [1]}', '{"cells": ["', "{}"])
def test_other_json_is_no_notebook(text):
    assert notebooks.read(text.encode()) is None


@pytest.mark.parametrize(
    "form", [{}, {"indent": None, "split": False}], ids=["as Jupyter saves it", "on one line"]
)
def test_old_errors_stay_known_and_pay_for_no_new_one(repo, form):
    repo.commit({**RUFF, "a.ipynb": notebook("print(rate)", "count = 1", **form)})
    repo.write({"a.ipynb": notebook("md:Title", "x = 1", "print(rate)\nx", "count = 1", output="2", **form)})
    assert repo.run().check("ruff")["status"] == "known"
    repo.write(
        {"a.ipynb": notebook("md:Title", "print(2)", "count = 1", "def f():\n    return rate", **form)}
    )
    run = repo.run()
    assert places(run) == [("F821", 4, 2)]
    assert run.findings()[0]["excerpt"] == "    return rate"
    assert "cell 4, line 2" in repo.gate("run").stdout


def test_a_formatter_s_findings_are_matched_by_cell(repo):
    settings = {
        "greengate.toml": '[[checks]]\nid = "format"\ncommand = "ruff format --diff ."\nformat = "diff"\n'
    }
    repo.commit({**settings, ".gitignore": ".ruff_cache/\n", "a.ipynb": notebook("a=1", "b = 1")})
    repo.write({"a.ipynb": notebook("md:Title", "a=1", "b = 1\nc=2")})
    assert places(repo.run()) == [("format", 3, 2)]


def test_a_cell_that_was_broken_hides_no_other(repo):
    magics = (
        "%matplotlib inline\n!ls -l \\\n  a\nfiles = !ls\nlen?\nawait f()",
        "%%bash\nif then",
        "pip install a",
        "%time f(1,\n  2)\nb = (1\n  % 2)\n!echo it's",
    )
    repo.commit({**REVIEW_ONLY, "a.ipynb": notebook("def (", "a = 1")})
    repo.write({"a.ipynb": notebook(*magics, "def (", "a = 1")})
    assert repo.run().check("syntax")["status"] == "known"
    repo.write({"a.ipynb": notebook("def (", "%time f()\na = = 1")})
    assert places(repo.run()) == [("notebook", 2, 2)]


def test_the_review_reads_code_and_finds_secrets_in_outputs_too(repo):
    repo.commit({**REVIEW_ONLY, "a.ipynb": notebook("a = 1  # noqa")})
    repo.write({"a.ipynb": notebook("md:Write # noqa", "a = 1  # noqa\nb = '# noqa'\nc = 2  # nosec")})
    assert places(repo.run()) == [("suppression", 2, 3)]
    repo.write({"a.ipynb": notebook(f'a = 1  # noqa\nkey = "{TOKEN}"', output=f"got {TOKEN}")})
    run = repo.run()
    assert places(run) == [("secret", 1, None), ("secret", 1, 2)]
    assert TOKEN not in run.printed


@pytest.mark.parametrize(
    ("parser", "printed"),
    [
        ("ty", "a.ipynb:cell 2:2:9: error[unresolved-reference] Name `b` used when not defined\n"),
        (
            "pyrefly",
            '{"errors": [{"line": 2, "column": 9, "stop_line": 2, "stop_column": 10, "path": "a.ipynb", "cell": 2, '
            '"name": "unknown-name", "concise_description": "Could not find name `b`", "severity": "error"}]}',
        ),
    ],
)
def test_a_type_checker_s_finding_is_placed_in_its_cell(tmp_path, parser, printed):
    """The outputs are shortened by hand from real ones."""
    text = notebook("md:Title", "a = 1\ntotal = b")
    output = Output((parser,), 1, printed, "", str(tmp_path), ".", MemoryFiles({"a.ipynb": text}))
    [finding] = parse(parser, output).findings
    assert (finding.cell, finding.cell_line) == (2, 2)
    assert "total = b" in text.split("\n")[finding.line - 1]
