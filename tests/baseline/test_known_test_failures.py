"""A failure that only looks like the base's."""

import pytest

from projects import PYTEST


@pytest.mark.parametrize("above", ["", "# Moves the test.\n"])
def test_a_red_test_that_now_fails_at_an_earlier_statement_is_new(repo, above):
    test = "import m\n\n\ndef test_it():\n    assert m.first()\n    assert m.second()\n"
    code = "def first():\n    return True\n\n\ndef second():\n    return False\n"
    repo.commit({**PYTEST, "m.py": code, "test_m.py": test})
    repo.write({"m.py": f"# Harmless.\n{code}", "test_m.py": above + test})
    assert repo.run("--allow", "tests").code == 0
    repo.write({"m.py": code.replace("True", "False")})
    assert repo.run("--allow", "tests").places() == [("test_m.py", 5 + bool(above))]


def test_ci_does_not_excuse_a_test_that_fails_on_the_base_only_when_alone(repo):
    code = "SEEN = {}\n\n\ndef register():\n    SEEN['a'] = 1\n"
    tests = {
        "test_a.py": "import m\n\n\ndef test_a():\n    m.register()\n",
        "test_b.py": "import m\n\n\ndef test_b():\n    assert m.SEEN['a']\n",
    }
    base = repo.commit({**PYTEST, **tests, "m.py": code})
    repo.commit({"m.py": code.replace("SEEN['a'] = 1", "pass")})
    done = repo.gate("ci", "--base", base)
    assert (done.returncode, "test_b" in done.stdout) == (1, True)


def test_node_retries_only_the_red_file_and_tells_its_statements_apart(repo):
    head = 'const test = require("node:test"), assert = require("assert"), m = require("./m");\n'
    red = 'test("it", () => {\n  assert.equal(m.first, 1);\n  assert.equal(m.second, 1);\n});\n'
    files = {"red.test.js": head + red, "green.test.js": head + 'test("fine", () => {});\n'}
    manifest = '{"name": "p", "scripts": {"test": "node --test"}}\n'
    repo.commit({**files, "package.json": manifest, "m.js": "module.exports = { first: 1, second: 0 };\n"})
    calls = repo.spy("node")
    repo.write({"m.js": "module.exports = { first: 0, second: 0 };\n"})
    assert repo.run("--allow", "tests").places() == [("red.test.js", 3)]
    assert ["red.test.js" in call for call in calls() if "--test" in call] == [False, True, True, True]


def test_a_renamed_class_keeps_its_failures_and_a_new_parameter_does_not(repo):
    test = "import pytest, m\n\n\nclass TestA:\n    @pytest.mark.parametrize('n', [1, 2])\n"
    test += "    def test_it(self, n):\n        if n == m.BAD:\n            raise KeyError\n"
    repo.commit({**PYTEST, "m.py": "BAD = 1\n", "test_m.py": test})
    repo.write({"test_m.py": test.replace("TestA", "TestAll")})
    assert repo.run("--allow", "tests").check("pytest")["status"] == "known"
    repo.write({"m.py": "BAD = 2 \n"})
    assert [each["test"] for each in repo.run("--allow", "tests").findings()] == ["TestAll::test_it[2]"]


def test_a_go_test_that_passed_before_an_old_panic_is_blamed_when_it_fails(repo):
    tests = "".join(
        f"func Test{name}(t *testing.T) {{\n\t{body}\n}}\n\n"
        for name, body in (("Early", "if N != 1 {\n\t\tt.Fail()\n\t}"), ("Panics", 'panic("old")'))
    )
    files = {"go.mod": "module example.com/m\n\ngo 1.21\n", "m.go": "package m\n\nconst N = 1\n"}
    repo.commit({**files, "m_test.go": f'package m\n\nimport "testing"\n\n{tests}'})
    repo.write({"m.go": "package m\n\nconst N = 2\n"})
    run = repo.run("--only", "go-test", "--allow", "tests")
    assert (run.code, [each["test"] for each in run.findings()]) == (1, ["TestEarly"])


def test_go_tests_that_lack_a_c_compiler_say_so(repo):
    test = 'package m\n\nimport (\n\t_ "runtime/cgo"\n\t"testing"\n)\n\nfunc TestA(t *testing.T) {}\n'
    repo.commit({"go.mod": "module example.com/m\n\ngo 1.21\n", "m_test.go": test})
    run = repo.run("--only", "go-test", "--allow", "tests", CGO_ENABLED="1", CC="no-such-cc")
    assert run.code == 3
    assert 'C compiler "no-such-cc" not found' in run.check("go-test")["reason"]


def _code_and_test(repo, code, test, **more):
    repo.commit(
        {**PYTEST, "m.py": code, "test_m.py": f"import unittest, uuid, pytest, m\n\n\n{test}", **more}
    )


def _reported(repo):
    return [(each["severity"], each["test"]) for each in repo.run("--allow", "tests").findings()]


@pytest.mark.parametrize(("old", "expected"), [(1, [("error", "test_it[*]")]), (2, [])])
def test_a_test_whose_name_varies_is_not_flaky(repo, old, expected):
    test = "@pytest.mark.parametrize('key', [uuid.uuid4().hex])\ndef test_it(key):\n    assert m.N == 1\n"
    _code_and_test(repo, f"N = {old}\n", test)
    repo.write({"m.py": "N = 2  # Edited.\n"})
    assert _reported(repo) == expected


def test_a_fixed_subtest_does_not_pay_for_a_broken_one(repo):
    test = "def test_it(subtests):\n    for n in range(4):\n        with subtests.test(n=n):\n"
    _code_and_test(
        repo, "BAD = 1, 2\n", f"{test}            if n in m.BAD:\n                raise KeyError\n"
    )
    repo.write({"m.py": "BAD = 1,\n"})
    assert _reported(repo) == []
    repo.write({"m.py": "BAD = 1, 3  # Edited.\n"})
    assert _reported(repo) == [("error", "test_it (n=3)")]


@pytest.mark.parametrize(
    ("body", "old", "new"),
    [
        ("raise ExceptionGroup('all', [OSError(), KeyError(m.N)])", "1", "22"),
        ("try:\n        int(m.N)\n    except ValueError:\n        raise OSError", "'a'", "'bb'"),
        ("assert m.N == '10s'", "'30s'", "'300s'"),
        ("assert dict.fromkeys(range(20), 1) | m.N == dict.fromkeys(range(20))", "{}", "{15: 2}"),
    ],
    ids=["member of a group", "cause", "duration", "end of a long difference"],
)
def test_no_part_of_a_failure_changes_in_silence(repo, body, old, new):
    _code_and_test(repo, f"N = {old}\n", f"def test_it():\n    {body}\n")
    repo.write({"m.py": f"N = {new}\n"})
    assert _reported(repo) == [("warning", "test_it")]


@pytest.mark.parametrize("option", ["--lf", "--sw"])
def test_the_last_run_leaves_no_test_out(repo, option):
    tests = "def test_old():\n    assert 0\n\n\ndef test_it():\n    assert m.N == 1\n"
    _code_and_test(repo, "N = 1\n", tests, **{"pytest.ini": f"[pytest]\naddopts = {option}\n"})
    repo.write({".pytest_cache/.gitignore": "*\n", "m.py": "N = 22\n"})
    repo.write({".pytest_cache/v/cache/lastfailed": '{"test_m.py::test_old": true}'})
    assert _reported(repo) == [("error", "test_it")]


def test_a_module_that_no_longer_imports_loses_the_tests_that_skip_without_it(repo):
    tests = "def test_other():\n    pass\n\n\ndef test_it():\n    pytest.importorskip('extra')\n"
    _code_and_test(repo, "", tests, **{"extra.py": ""})
    repo.write({"extra.py": "import not_installed\n"})
    assert "lost-test" in [each["rule"] for each in repo.run("--allow", "tests").findings()]
