"""A check is skipped, and a failure excused, only on evidence."""

import json

import pytest

from projects import GREP, MYPY, PYTEST, RUFF, own_check

TESTS = ("--allow", "tests")
FINE = "\n\ndef test_fine():\n    pass\n"
GO = {"go.mod": "module example.com/m\n\ngo 1.21\n"}


def failing(run, severity="error"):
    return [each["test"] for each in run.findings() if each["severity"] == severity]


def test_a_document_starts_the_tests_and_no_linter(repo):
    test = "def test_it():\n    assert 'Hello' in open('greeting.md').read()\n"
    repo.commit({**PYTEST, **RUFF, "greeting.md": "Hello\n", "test_it.py": test})
    repo.write({"greeting.md": "Bye\n"})
    run = repo.run(*TESTS)
    assert ([each["id"] for each in run.data["checks"]], failing(run)) == (["pytest"], ["test_it"])


def test_a_retargeted_folder_link_starts_a_type_checker(repo):
    repo.write(
        {
            "v1/__init__.py": "N = 1\n",
            "v2/__init__.py": "N = ''\n",
            "a.py": "from api import N\n\nM: int = N\n",
        }
    )
    (repo.root / "api").symlink_to("v1")
    repo.commit({**MYPY, "mypy.ini": "[mypy]\nfiles = a.py\n"})
    (repo.root / "api").unlink()
    (repo.root / "api").symlink_to("v2")
    assert repo.run().places() == [("a.py", 3)]


@pytest.mark.parametrize("way", ["'../rates/vat.txt'", "os.path.join('..', 'rates', 'vat.txt')"])
def test_a_project_is_started_by_a_sibling_that_it_names_and_by_no_other(repo, way):
    files = {
        f"{name}/pyproject.toml": f"[project]\nname = '{name}'\n[tool.pytest.ini_options]\n"
        for name in ("shop", "rates", "blog")
    }
    files |= {f"{name}/test_{name}.py": FINE for name in ("rates", "blog")}
    test = f"import os\n\n\ndef test_vat():\n    assert open({way}).read() == '20'\n"
    repo.commit(
        {**files, ".gitignore": PYTEST[".gitignore"], "rates/vat.txt": "20", "shop/test_shop.py": test}
    )
    repo.write({"rates/vat.txt": "0"})
    run = repo.run(*TESTS)
    assert ({each["dir"] for each in run.data["checks"]}, failing(run)) == ({"rates", "shop"}, ["test_vat"])


def test_a_stored_pass_does_not_outlive_a_variable_that_the_settings_read(repo):
    repo.install_node_tools()
    settings = 'module.exports = [{ rules: { "no-debugger": process.env.picky ? "error" : "off" } }];\n'
    manifest = '{"scripts": {"lint": "eslint ."}}'
    repo.commit(
        {".gitignore": "node_modules\n", "package.json": manifest, "eslint.config.js": settings, "a.js": ""}
    )
    repo.write({"a.js": "debugger;\n"})
    assert [repo.run(**variables).check("eslint")["status"] for variables in ({}, {"picky": "1"})] == [
        "passed",
        "failed",
    ]


def test_edits_in_a_submodule_are_parsed_and_the_rest_is_named(repo):
    library = repo.at(repo.scratch / "library")
    library.write({"a.json": "{}\n"})
    library.git("init", "-q")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    repo.commit(RUFF | {"a.py": ""})
    repo.write({"lib/a.json": "{\n"})
    run = repo.run()
    assert [path for path, _ in run.places()] == ["lib/a.json"]
    assert "its own checks did not" in run.data["notes"][0]


@pytest.mark.parametrize(("other", "code", "rules"), [("", 3, []), (FINE, 0, ["not-run"])])
def test_a_test_that_fails_in_its_set_up_did_not_run(repo, other, code, rules):
    test = (
        "import pytest\n\n\n@pytest.fixture\ndef db():\n    raise KeyError\n\n\ndef test_it(db):\n    pass\n"
    )
    repo.commit({**PYTEST, "test_it.py": test + other})
    repo.write({"a.py": ""})
    run = repo.run(*TESTS)
    assert (run.code, [each["rule"] for each in run.findings()]) == (code, rules)


@pytest.mark.parametrize("runner", ["jest", "vitest run --globals", "node --test"])
def test_a_failed_before_each_is_no_test_run(repo, runner):
    repo.install_node_tools()
    head = 'const { test, beforeEach } = require("node:test");\n' * runner.startswith("node")
    test = head + 'beforeEach(() => {\n  throw new Error("no database");\n});\ntest("it", () => {});\n'
    manifest = json.dumps({"scripts": {"test": runner}})
    repo.commit({".gitignore": "node_modules\n", "package.json": manifest, "a.test.js": test})
    repo.write({"a.txt": ""})
    run = repo.run(*TESTS)
    assert (run.code, "no database" in run.data["checks"][-1]["reason"]) == (3, True), run


@pytest.mark.parametrize(
    ("edit", "errors", "warnings"),
    [(("2: 2", "2: 0"), ["test_it"], []), (("1: 9", "1: 8"), [], ["test_it"]), (("1: 9", "1:  9"), [], [])],
    ids=["another item differs", "the same item differs otherwise", "nothing differs"],
)
def test_an_old_failure_is_compared_whole(repo, edit, errors, warnings):
    ends = "0: 'a long text that is cut short', {}, 3: 'and another that is cut short too'"
    code = f"def made():\n    return {{{ends.format('1: 9, 2: 2')}}}\n"
    test = f"from a import made\n\n\ndef test_it():\n    assert made() == {{{ends.format('1: 1, 2: 2')}}}\n"
    repo.commit({**PYTEST, "a.py": code, "test_it.py": test})
    repo.write({"a.py": code.replace(*edit) + "\n"})
    run = repo.run(*TESTS)
    assert (failing(run), failing(run, "warning")) == (errors, warnings)


@pytest.mark.parametrize("noise", ["uuid.uuid4()", "datetime.datetime.now()", "set('abcdefg')"])
def test_what_varies_by_itself_is_learnt_and_hides_nothing_else(repo, noise):
    test = f"import datetime, uuid\n\nimport a\n\n\ndef test_it():\n    raise ValueError({noise}, a.N)\n"
    repo.commit({**PYTEST, "a.py": "N = 777\n", "test_it.py": test})
    repo.write({"a.py": "N = 777\nM = 1\n"})
    assert repo.run(*TESTS).findings() == []
    repo.write({"a.py": "N = 888\n"})
    assert failing(repo.run(*TESTS)) == ["test_it"]


def test_a_go_table_gains_rows_and_only_a_failing_one_is_blamed(repo):
    test = """package m

import "testing"

func TestRows(t *testing.T) {
	t.Run("old", func(t *testing.T) { t.Error("always") })
	for i, row := range [][2]int{
		{1, 2},
		{2, 5},
	} {
		if row[0]*2 != row[1] {
			t.Errorf("#%d: twice %d is not %d", i, row[0], row[1])
		}
	}
}
"""
    repo.commit({**GO, "m_test.go": test})
    for row, blamed in (("{0, 0}", []), ("{3, 7}", ["TestRows"])):
        repo.write({"m_test.go": test.replace("\t\t{1, 2}", f"\t\t{row},\n\t\t{{1, 2}}")})
        assert failing(repo.run("--only", "go-test", *TESTS)) == blamed


@pytest.mark.parametrize(
    ("then", "now", "edit", "code"), [("up", "down", "", 0), ("down", "up", "BROKEN = 1\n", 1)]
)
def test_a_stored_test_result_is_confirmed_before_it_decides(repo, then, now, edit, code):
    test = "import os\n\nimport a\n\n\ndef test_it():\n    assert bool(os.environ['STORE'] == 'up' and not a.BROKEN)\n"
    repo.commit({**PYTEST, "a.py": "BROKEN = 0\n", "test_it.py": test + FINE})
    repo.run(*TESTS, STORE=then)
    repo.write({"a.py": f"BROKEN = 0\n\n{edit}"})
    assert repo.run(*TESTS, STORE=now).code == code


def test_a_test_that_passes_on_what_the_first_run_left_is_not_flaky(repo):
    test = "import os\n\n\ndef test_it():\n    assert os.path.isdir('out')\n"
    test += "\n\ndef test_later():\n    os.makedirs('out', exist_ok=True)\n"
    repo.commit({**PYTEST, "test_it.py": FINE})
    repo.write({"test_it.py": test})
    assert failing(repo.run(*TESTS)) == ["test_it"]


@pytest.mark.parametrize(("name", "code"), [(".cache/rates", 1), ("rates.log", 3)])
def test_a_base_that_lacks_an_ignored_file_excuses_nothing(repo, name, code):
    test = "import os\n\nimport a\n\n\ndef test_it():\n    found = os.path.exists(a.NAME)\n    assert found\n"
    ignored = PYTEST[".gitignore"] + ".cache/\n*.log\n"
    repo.commit({**PYTEST, ".gitignore": ignored, name: "", "a.py": f"NAME = '{name}'\n", "test_it.py": test})
    repo.write({"a.py": "NAME = 'misspelt'\n"})
    assert repo.run(*TESTS).code == code


@pytest.mark.parametrize(
    ("now", "code"),
    [
        ("def refund(order: str) -> int:\n    return order.upper()\n", 1),
        ("def label(pence: float) -> int:\n    return repr(pence)\n", 0),
        ("def shown(cents: int) -> int:\n    return str(cents)\n", 0),
    ],
    ids=["another function", "rewritten", "renamed"],
)
def test_an_error_belongs_to_its_function(repo, now, code):
    repo.commit({**MYPY, "a.py": "def label(cents: int) -> int:\n    return str(cents)\n"})
    repo.write({"a.py": now})
    assert repo.run().code == code


def test_renaming_and_reformatting_leave_old_failures_known(repo):
    code = "def total(n: int) -> int:\n    return n\n\n\nSUM = total('old')\n"
    test = "from a import total\n\n\ndef test_total():\n    assert str(total(1)) == '2'\n"
    repo.commit({**MYPY, **PYTEST, "a.py": code, "test_a.py": test})
    wrapped = test.replace("str(total(1)) == '2'", '(\n        str(amount(1))\n        == "2"\n    )')
    repo.write(
        {
            "a.py": code.replace("total", "amount"),
            "test_a.py": wrapped.replace("import total", "import amount"),
        }
    )
    run = repo.run(*TESTS)
    assert (run.code, run.findings(), len(run.findings("known"))) == (0, [], 2)


@pytest.mark.parametrize("name", ["report(1).txt", "at 12:30 sharp.txt"])
def test_a_file_whose_name_looks_like_a_position_keeps_its_findings(repo, name):
    repo.commit(GREP)
    repo.write({name: "fine\nBAD\n"})
    assert repo.run().places() == [(name, 2)]


def test_a_check_named_like_a_grant_is_a_check(repo):
    settings = own_check("echo made > ../made", "build") + own_check("cat ../made", needs="['build']")
    repo.commit({"greengate.toml": settings})
    repo.write({"a.txt": ""})
    assert [each["status"] for each in repo.run().data["checks"]] == ["passed", "passed"]


def test_rules_that_the_settings_import_through_another_file_start_the_whole_linter(repo):
    repo.install_node_tools()
    files = {
        "eslint.config.mjs": 'import base from "./lint/base.js";\nexport default [base];\n',
        "lint/base.js": 'module.exports = { rules: require("./rules") };\n',
        "lint/rules.js": "module.exports = {};\n",
        "package.json": '{"scripts": {"lint": "eslint ."}}',
    }
    repo.commit({**files, ".gitignore": "node_modules\n", "a.js": "debugger;\n"})
    repo.write({"lint/rules.js": 'module.exports = { "no-debugger": "error" };\n'})
    assert repo.run().places() == [("a.js", 1)]


def test_vitest_is_compared_by_the_difference_that_its_message_cuts_short(repo):
    repo.install_node_tools()
    value = "{ first: 1, second: 2, third: 3, fourth: 4, fifth: 5, last: 6 }"
    test = f'import a from "./a.js";\ntest("it", () => {{\n  expect(a).toEqual({value});\n}});\n'
    code = f"export default {value.replace('6', '0')};\n"
    manifest = '{"scripts": {"test": "vitest run --globals"}}'
    repo.commit({".gitignore": "node_modules\n", "package.json": manifest, "a.test.js": test, "a.js": code})
    repo.write({"a.js": code.replace("5", "55")})
    assert failing(repo.run(*TESTS)) == ["it"]
