"""Running a part of a suite: the tests that a record selects, or one shard's."""

import json

import pytest

from projects import PYTEST

CODE = "def area(width, height):\n    return width * height\n\n\ndef half(size):\n    return size / 2\n"
AREA = "import shapes\n\n\ndef test_area():\n    found = shapes.area(2, 3)\n    assert found == 6\n"
HALF = "import shapes\n\n\ndef test_half():\n    assert shapes.half(4) == 2\n"
SHAPES = {**PYTEST, "shapes.py": CODE, "tests/test_area.py": AREA, "tests/test_half.py": HALF}
HARMLESS = {"shapes.py": CODE.replace("width * height", "(height * width)")}
ALLOW = ("--allow", "tests")


def recorded(repo, files):
    repo.commit(files)
    assert repo.run(*ALLOW).code == 0


def warnings(run):
    return [each["rule"] for each in run.findings() if each["severity"] == "warning"]


def test_only_the_tests_that_ran_an_edit_run_and_the_others_are_not_lost(repo):
    recorded(repo, SHAPES)
    repo.write(HARMLESS)
    said = repo.gate("run", *ALLOW).stdout
    assert "passed, ran 1 of 2 tests" in said
    assert said.endswith("greengate: pass (tests ran 1 of 1 changed line)\n")
    assert repo.run(*ALLOW, "--no-cache").check("pytest")["tests"] == {"ran": 2, "total": 2}


def test_a_break_is_found_in_the_selection_at_its_assertion(repo):
    recorded(repo, SHAPES)
    repo.write({"shapes.py": CODE.replace("width * height", "0")})
    run = repo.run(*ALLOW)
    assert (run.places(), run.check("pytest")["tests"]) == (
        [("tests/test_area.py", 6)],
        {"ran": 1, "total": 2},
    )


def test_a_test_that_needs_an_earlier_one_is_neither_blamed_nor_changed(repo):
    first = "import os\n\n\ndef test_first():\n    os.environ['READY'] = '1'\n"
    needy = f"import os\n{AREA}    assert os.environ['READY']\n"
    recorded(repo, {**SHAPES, "tests/test_a.py": first, "tests/test_area.py": needy})
    repo.write({**HARMLESS, "tests/test_area.py": needy.replace("found", "size")})
    run = repo.run(*ALLOW)
    assert (run.code, warnings(run), run.check("pytest")["tests"]["ran"]) == (0, [], 3)


def test_a_row_that_a_helper_drops_is_lost_in_a_selection_too(repo):
    table = "import pytest, rows\n\n\n@pytest.mark.parametrize('n', rows.ROWS)\ndef test_row(n):\n    pass\n"
    recorded(
        repo,
        {**SHAPES, "tests/rows.py": "ROWS = [1, 2]\n\n\ndef f():\n    pass\n", "tests/test_rows.py": table},
    )
    repo.write({"tests/rows.py": "ROWS = [1]\n\n\ndef f():\n    pass\n"})
    assert warnings(repo.run(*ALLOW)) == ["lost-test"]


def shards(repo, *variables):
    files = [str(repo.scratch / f"{number}.json") for number in (1, 2)]
    for number, file in enumerate(files, 1):
        own = variables[number - 1] if variables else {}
        repo.gate("run", *ALLOW, "--shard", f"{number}/2", "--output", f"json={file}", **own)
    parts = [json.loads(repo.read(file)) for file in files]
    ran = [check["tests"]["ran"] for part in parts for check in part["checks"] if check["tests"]]
    return ran, json.loads(repo.gate("combine", "--format", "json", *files).stdout)


JS = {name: f'test("{name}", () => {{}});\n' for name in ("a.test.js", "b.test.js")}
GO = 'package m\n\nimport "testing"\n\nfunc TestA(t *testing.T) {}\n\nfunc TestB(t *testing.T) {}\n'
SUITES = {
    "pytest": (SHAPES, "tests/test_area.py"),
    "jest": ({**JS, "package.json": '{"scripts": {"test": "jest"}}'}, "a.test.js"),
    "vitest": ({**JS, "package.json": '{"scripts": {"test": "vitest --globals"}}'}, "a.test.js"),
    "go-test": ({"go.mod": "module example.com/m\n\ngo 1.21\n", "m_test.go": GO}, "m_test.go"),
}


@pytest.mark.parametrize("runner", SUITES)
def test_the_shards_run_each_test_once_and_lose_none(repo, runner):
    files, edited = SUITES[runner]
    if "package.json" in files:
        repo.install_node_tools()
    repo.commit({".gitignore": "node_modules\n", **files})
    repo.write({edited: files[edited].replace("\n", "\n\n", 1)})
    ran, verdict = shards(repo, *[{"GREENGATE_SKIP": "gofmt"}] * 2)
    assert (ran, verdict["status"], verdict["findings"]) == ([1, 1], "pass", [])
    assert [each["tests"] for each in verdict["checks"] if each["id"] == runner] == [{"ran": 2, "total": 2}]


def test_shards_that_collected_different_tests_prove_nothing(repo):
    extra = "import os\n\nif os.environ.get('EXTRA'):\n\n    def test_extra():\n        pass\n"
    repo.commit({**SHAPES, "tests/test_extra.py": extra})
    repo.write(HARMLESS)
    _, verdict = shards(repo, {"EXTRA": "1"}, {})
    assert verdict["status"] == "incomplete"
    assert "The shards of pytest found different tests" in verdict["gaps"][0]


@pytest.mark.parametrize("severity", ["warning", "error"])
def test_a_shard_runs_the_whole_suite_only_for_a_rule_that_blocks(repo, severity):
    repo.commit({**SHAPES, "greengate.toml": f'[review]\nlost-test = "{severity}"\n'})
    repo.write({"conftest.py": "collect_ignore = ['tests/test_half.py']\n"})
    run = repo.run(*ALLOW, "--shard", "1/2")
    is_asked = severity == "error"
    assert any(each["rule"] == "lost-test" for each in run.findings()) == is_asked
    assert any("one shard cannot tell" in note for note in run.data["notes"]) != is_asked
