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
    assert repo.run("--allow", "tests").places() == [("test_m.py", 4 + bool(above))]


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
    assert repo.run("--allow", "tests").places() == [("red.test.js", 2)]
    assert ["red.test.js" in call for call in calls() if "--test" in call] == [False, True, True, True]
