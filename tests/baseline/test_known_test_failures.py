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
