"""`untested-change`, with each runner that can measure it."""

import json

import pytest

from greengate.tools import coverage
from projects import PYTEST, own_check
from support import MemoryFiles

PY = "def sign(n):\n{}    return 1\n"
PY_TEST = "from m import sign\n\n\ndef test_sign():\n    assert sign(2) == 1\n"
PY_BRANCH = "    if n < 0:\n        n = 0\n        return n\n"
JS = "exports.sign = (n) => {\n{}  return 1;\n};\n"
JS_TEST = 'test("sign", () => {\n  require("./m").sign(2);\n});\n'
JS_BRANCH = "  if (n < 0) {\n    n = 0;\n    return n;\n  }\n"
GO = "package m\n\nfunc Sign(n int) int {\n{}\treturn 1\n}\n"
GO_TEST = 'package m\n\nimport "testing"\n\nfunc TestSign(t *testing.T) { Sign(2) }\n'


def package(command):
    return {".gitignore": "node_modules\n", "package.json": json.dumps({"scripts": {"test": command}})}


def untested(repo, files, path, text, branch):
    repo.commit({**files, path: text.replace("{}", "")})
    repo.write({path: text.replace("{}", branch)})
    run = repo.run("--allow", "tests", "--allow", "commands")
    assert run.code == 0, run
    found = [(each["line"], each["end_line"]) for each in run.findings() if each["rule"] == "untested-change"]
    return found, run.data["changed_lines"]


CASES = {
    "pytest": ({**PYTEST, "test_m.py": PY_TEST}, "m.py", PY, PY_BRANCH, (3, 4)),
    "jest": ({**package("jest"), "m.test.js": JS_TEST}, "m.js", JS, JS_BRANCH, (3, 4)),
    "node": (
        {**package("node --test"), "m.test.js": f'const test = require("node:test");\n{JS_TEST}'},
        *("m.js", JS, JS_BRANCH, (3, 4)),
    ),
    "go": (
        {"go.mod": "module example.com/m\n\ngo 1.21\n", "m_test.go": GO_TEST},
        *("m.go", GO, "\tif n < 0 {\n\t\tn = 0\n\t\treturn n\n\t}\n", (5, 6)),
    ),
}


@pytest.mark.parametrize("runner", CASES)
def test_the_lines_that_no_test_ran_are_one_range(repo, runner):
    *project, lines = CASES[runner]
    if runner == "jest":
        repo.install_node_tools()
    assert untested(repo, *project) == ([lines], {"ran": 1, "total": 3})


def test_nothing_is_said_of_lines_that_a_child_process_may_have_run(repo):
    test = "import subprocess, sys\n\n\ndef test_it():\n"
    test += "    subprocess.run([sys.executable, '-c', 'import m; m.sign(-1)'])\n"
    assert untested(repo, {**PYTEST, "test_m.py": test}, "m.py", PY, PY_BRANCH) == ([], None)


@pytest.mark.parametrize(
    ("command", "expected"),
    [("cp made.txt lcov.info", ([(3, 4)], {"ran": 1, "total": 3})), ("true", ([], None))],
    ids=["written", "left from before"],
)
def test_a_commands_own_report_counts_if_this_run_wrote_it(repo, command, expected):
    report = "SF:m.py\nDA:2,1\nDA:3,0\nDA:4,0\nend_of_record\n"
    files = {".gitignore": "lcov.info\n", "made.txt": report, "lcov.info": report}
    files["greengate.toml"] = own_check(command, kind="test", coverage="'lcov.info'")
    assert untested(repo, files, "m.py", PY, PY_BRANCH) == expected


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (
            '<coverage><sources><source>/ci/job/src</source></sources><class filename="m.py">'
            '<line number="1" hits="2"/><line number="2" hits="0"/></class></coverage>',
            {"src/m.py": {1: True, 2: False}},
        ),
        ("SF:src/m.py\nDA:1,0\nSF:src\\m.py\nDA:1,3\n", {"src/m.py": {1: True}}),
        ("SF:/ci/job/node_modules/x/src/m.py\nDA:1,0\n", None),
        ("<coverage", None),
    ],
    ids=["Cobertura", "one file twice", "a dependency", "cut short"],
)
def test_reading_a_hand_written_report(report, expected):
    assert coverage.parse(report, ".", MemoryFiles({"src/m.py": ""})) == expected
