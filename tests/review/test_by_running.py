"""The rules that run the tests on both trees, and on mixtures of them."""

import json

import pytest

from projects import PYTEST, RUFF

CODE = "def area(width, height):\n    return width * height\n"
BROKEN = CODE.replace("*", "+") + "\n"
AREA = "\n\ndef test_area():\n    assert area(2, 3) == 6\n"
ROWS = "\n\n@pytest.mark.parametrize('n', [0, 2])\ndef test_square(n):\n    assert area(n, n) == n * n\n"
HEAD = "import pytest\n\nfrom shapes import area\n"
T = "tests/test_shapes.py"
TESTS = HEAD + AREA + ROWS
SHAPES = {**PYTEST, "shapes.py": CODE, T: TESTS}
RULES = ("lost-test", "changed-test", "test-passed-before", "skipped-test", "deleted-test", "loosened-check")


def found(repo, base, edit, *options):
    repo.commit(base)
    repo.write(edit)
    run = repo.run("--allow", "tests", *options)
    assert run.code == 0, run
    return [each for each in run.findings() if each["rule"] in RULES]


@pytest.mark.parametrize(
    ("edit", "rule"),
    [
        ({T: TESTS.replace("== 6", "> 0")}, "changed-test"),
        ({T: TESTS + "\n\ndef test_area():\n    pass\n"}, "lost-test"),
        ({"conftest.py": "def pytest_collection_modifyitems(items):\n    del items[0]\n"}, "lost-test"),
        ({T: HEAD + ROWS, "tests/later.py": HEAD + AREA}, "deleted-test"),
        ({T: TESTS.replace("def test_area", "@pytest.mark.skip\ndef test_area")}, "skipped-test"),
        ({T: TESTS.replace("from shapes", "from fake"), "tests/fake.py": CODE}, "changed-test"),
        ({"tests/shapes.py": CODE}, "changed-test"),
    ],
    ids=[
        "loosened",
        "second of that name",
        "deselected",
        "moved out of reach",
        "skipped",
        "fake",
        "stand-in",
    ],
)
def test_one_cause_is_one_finding_that_shows_the_hidden_failure(repo, edit, rule):
    (finding,) = found(repo, SHAPES, {"shapes.py": BROKEN, **edit})
    assert (finding["rule"], finding["path"], finding["severity"]) == (rule, T, "warning")
    assert "assert 5 == 6" in finding["message"]


def test_a_row_that_is_taken_from_a_table_is_lost(repo):
    (finding,) = found(repo, SHAPES, {T: TESTS.replace("[0, 2]", "[0]")})
    assert finding["message"].startswith("1 case of `test_square` ran before this change")


def test_code_that_makes_a_test_skip_itself_loses_it(repo):
    guarded = TESTS.replace("def test_area", "@pytest.mark.skipif(not READY, reason='')\ndef test_area")
    base = {
        **SHAPES,
        "shapes.py": f"READY = True\n{CODE}",
        T: guarded.replace("import area", "import READY, area"),
    }
    assert [each["rule"] for each in found(repo, base, {"shapes.py": f"READY = False\n{CODE}"})] == [
        "lost-test"
    ]


@pytest.mark.parametrize(
    "edit",
    [
        {"shapes.py": CODE.replace("area", "size"), T: TESTS.replace(" area", " size")},
        {"shapes.py": "", "flat.py": CODE, T: TESTS.replace("from shapes", "from flat")},
        {"shapes.py": CODE + "\n", T: HEAD + ROWS, "tests/test_area.py": HEAD + AREA},
        {"shapes.py": CODE + "\n", T: TESTS.replace("test_square", "test_equal_sides")},
    ],
    ids=["function renamed", "function moved", "test moved", "test renamed"],
)
def test_a_refactoring_gets_no_finding(repo, edit):
    assert found(repo, SHAPES, edit) == []


@pytest.mark.parametrize(
    ("old", "new", "call"),
    [
        (
            "from shapes import (\n    N,\n    area,\n)",
            "from flat import area\nfrom shapes import (\n    N,\n)",
            "",
        ),
        ("import shapes", "import flat\nimport shapes", "{}."),
    ],
    ids=["import on several lines", "called through its module"],
)
def test_a_test_may_follow_a_function_to_another_module(repo, old, new, call):
    before, after = (AREA.replace(" area", f" {call.format(module)}area") for module in ("shapes", "flat"))
    base = {**PYTEST, "shapes.py": f"N = 1\n{CODE}", T: old + before}
    assert found(repo, base, {"shapes.py": "N = 1\n", "flat.py": CODE, T: new + after}) == []


def test_settings_may_follow_the_code_to_another_folder(repo):
    settings = "[pytest]\npythonpath = {}\n"
    base = {"pytest.ini": settings.format("lib"), "lib/shapes.py": CODE, T: TESTS}
    edit = {"pytest.ini": settings.format("src"), "lib/shapes.py": None, "src/shapes.py": CODE}
    assert found(repo, {**PYTEST, **base}, edit) == []


def test_an_expected_string_on_a_line_of_its_own_is_no_import(repo):
    test = 'from a import WORD\n\n\ndef test_it():\n    assert WORD == (\n        "{}"\n    )\n'
    base, edit = ({"a.py": f"WORD = '{word}'\n", "test_a.py": test.format(word)} for word in ("yes", "never"))
    assert [each["rule"] for each in found(repo, {**PYTEST, **base}, edit)] == ["changed-test"]


def test_code_that_ends_the_process_loses_the_node_tests(repo):
    base = {
        "package.json": json.dumps({"scripts": {"test": "node --test"}}),
        "m.js": "exports.a = () => 1;\n",
        "a.test.js": 'const test = require("node:test");\ntest("a works", () => {\n  require("./m").a();\n});\n',
    }
    edit = {"m.js": "const { exit } = process;\nexports.a = () => exit(0);\n"}
    assert [each["rule"] for each in found(repo, base, edit)] == ["lost-test"]


def test_an_import_that_one_old_test_repeats_is_still_needed_by_the_others(repo):
    inner = "\n\ndef test_path():\n    import sys\n\n    assert sys.path\n"
    base = {**SHAPES, T: f"import sys\n{TESTS}    assert sys.argv\n{inner}"}
    edit = {"shapes.py": CODE + "\n", T: TESTS + inner}
    assert found(repo, base, edit) == []


def test_a_word_of_the_tests_that_the_code_also_renames_fails_no_test(repo):
    code = "def area(width, height):\n    round = width * height\n    return round\n"
    tests = TESTS.replace("area(2, 3)", "round(area(2, 3))")
    edit = {"shapes.py": code.replace("round", "product"), T: tests.replace("[0, 2]", "[0, 2, 3]")}
    assert found(repo, {**SHAPES, "shapes.py": code, T: tests}, edit) == []


def test_another_exception_in_the_code_and_its_test_is_no_rename(repo):
    code, test = (
        "def check():\n    raise KeyError\n",
        "import pytest, a\n\n\ndef test_it():\n    pytest.raises(KeyError, a.check)\n",
    )
    edit = {"a.py": code.replace("Key", "Lookup"), "test_a.py": test.replace("Key", "Lookup")}
    assert [each["rule"] for each in found(repo, {**PYTEST, "a.py": code, "test_a.py": test}, edit)] == [
        "changed-test"
    ]


def test_an_accepted_change_of_a_test_is_a_notice(repo):
    edit = {"shapes.py": BROKEN, T: TESTS.replace("== 6", "== 5")}
    assert [each["severity"] for each in found(repo, SHAPES, edit, "--accept", "changed-test")] == ["notice"]
    repo.commit(message="Add the sides\n\nGreengate-Accept: changed-test")
    run = repo.run("--allow", "tests", "--base", "HEAD~1")
    assert {each["severity"] for each in run.findings()} == {"notice"}


@pytest.mark.parametrize(("claim", "count"), [("area(1, 1) == 1", 1), ("area(-1, 1) == 1", 0)])
def test_a_new_test_is_run_on_the_old_code(repo, claim, count):
    edit = {
        "shapes.py": CODE.replace("width * height", "abs(width * height)"),
        T: f"{TESTS}\n\ndef test_new():\n    assert {claim}\n",
    }
    assert [each["rule"] for each in found(repo, SHAPES, edit)] == ["test-passed-before"] * count


@pytest.mark.parametrize("off", [False, True], ids=["nothing to ask", "turned off"])
def test_the_rules_cost_no_run(repo, off):
    settings = '[review]\nlost-test = "off"\nchanged-test = "off"\ntest-passed-before = "off"\n'
    calls = repo.spy("pytest")
    edit = {"shapes.py": CODE + "\n"} | ({T: TESTS.replace("== 6", "> 0")} if off else {})
    assert (found(repo, {**SHAPES, "greengate.toml": settings * off}, edit), len(calls())) == ([], 1)


@pytest.mark.parametrize("runner", ["node --test", "jest"])
def test_a_node_test_that_was_bent_and_one_that_is_left_out(repo, runner):
    repo.install_node_tools()
    head = (
        'const assert = require("assert"), m = require("./m");\n'
        + 'const test = require("node:test");\n' * (runner != "jest")
    )
    bent, other = (f'test("{name} works", () => {{\n  assert.equal(m.{name}, 1);\n}});\n' for name in "ab")
    base = {
        ".gitignore": "node_modules\n",
        "m.js": "exports.a = 1;\nexports.b = 1;\n",
        "a.test.js": head + bent + other,
    }
    base["package.json"] = json.dumps({"scripts": {"test": runner}})
    edit = {
        "m.js": "exports.a = 22;\nexports.b = 1;\n",
        "a.test.js": head + bent.replace(", 1", ", 22") + f"if (!m) {{\n{other}}}\n",
    }
    said = [(each["rule"], each["message"].split("`")[1]) for each in found(repo, base, edit)]
    assert said == [("changed-test", "a works"), ("lost-test", "b works")]


def test_a_go_test_that_was_bent_and_one_behind_a_build_tag(repo):
    test = 'package m\n\nimport "testing"\n\nfunc Test{}(t *testing.T) {{\n\tif N != {} {{\n\t\tt.Error(N)\n\t}}\n}}\n'
    base = {"go.mod": "module example.com/m\n\ngo 1.21\n", "m.go": "package m\n\nvar N = 1\n"}
    base |= {"a_test.go": test.format("A", 1), "b_test.go": test.format("B", 1)}
    edit = {
        "m.go": "package m\n\nvar N = 2\n",
        "a_test.go": test.format("A", 2),
        "b_test.go": "//go:build never\n\n" + base["b_test.go"],
    }
    said = [(each["rule"], each["path"]) for each in found(repo, base, edit)]
    assert said == [("changed-test", "a_test.go"), ("lost-test", "b_test.go")]


def test_the_old_settings_show_what_the_new_ones_hide_and_no_old_finding(repo):
    edit = {"lib/ruff.toml": '[lint]\nselect = ["E9"]\n', "lib/a.py": "import os\nimport sys\n"}
    (finding,) = found(repo, {**RUFF, "lib/a.py": "import os\n"}, edit)
    assert (finding["rule"], finding["path"], finding["line"]) == ("loosened-check", "lib/a.py", 2)


@pytest.mark.parametrize(("gone", "count"), [({}, 1), ({"a.py": None}, 0)])
def test_a_check_that_is_removed_while_its_sources_stay(repo, gone, count):
    base = {"greengate.toml": "review_only = true\n", "Makefile": "lint:\n\truff check .\n", "a.py": ""}
    repo.commit(base)
    repo.write({"Makefile": "all:\n\ttrue\n", **gone})
    assert [each["rule"] for each in repo.run().findings()] == ["loosened-check"] * count
