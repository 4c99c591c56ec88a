import os

import pytest
from readings import read
from recording import run
from samples import GO, VITEST_HEAD, crate

from greengate import tools
from greengate.model import Finding
from greengate.tools.tool import Scope
from support import TOOLS, MemoryFiles


def go_package(name, imports="", test_imports=""):
    test = 'import "testing"\n\nfunc TestIt(t *testing.T) { t.Fail() }\n'
    return {
        f"{name}/{name}.go": f"package {name}\n" + (imports and f'import _ "example.com/shop/{imports}"\n'),
        f"{name}/{name}_test.go": f"package {name}\n"
        + (test_imports and f'import (\n\t_ "example.com/shop/{test_imports}"\n)\n')
        + test,
    }


GO_MODULE = GO | go_package("a") | go_package("b", "a") | go_package("c", "", "b") | go_package("d", "c")
RUST_FAILS = "#[test]\nfn NAME() {\n    panic!()\n}\n"
WORKSPACE = {
    "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n'
    '[workspace.dependencies]\nfirst = { package = "a", path = "crates/a" }\n',
    **crate("a", "crates/a/"),
    **crate("b", "crates/b/", "[dev-dependencies]\nfirst.workspace = true\n"),
    **crate("c", "crates/c/"),
    **{f"crates/{name}/src/lib.rs": RUST_FAILS.replace("NAME", name) for name in "abc"},
}
JS_FAILS = '\nit("a", () => { throw new Error("no"); });\n'
VITEST = {
    "a.mjs": "export {};",
    "a.test.mjs": VITEST_HEAD + 'import "./a.mjs";' + JS_FAILS,
    "b.test.mjs": VITEST_HEAD + JS_FAILS,
    "c.test.mjs": VITEST_HEAD + 'import "node:child_process";' + JS_FAILS,
}
JEST = {
    "package.json": '{"jest": {"collectCoverage": true}}',
    "a.js": "module.exports = () => {\n  return 1;\n};",
    "a.test.js": 'require("./a");' + JS_FAILS,
    "b.test.js": JS_FAILS,
    "c.test.js": 'require("./" + "a");' + JS_FAILS,
}


def related(name, files, *changed, arguments=None):
    tool = tools.find(name)
    argv = (*tool.command, *(tool.defaults if arguments is None else arguments.split()))
    return tool.related(Scope(argv, ".", changed, MemoryFiles(files)))


@pytest.mark.parametrize(
    ("name", "files", "changed", "failing"),
    [
        ("vitest", VITEST, "a.mjs", ["a.test.mjs", "c.test.mjs"]),
        ("jest", JEST, "a.js", ["a.test.js", "c.test.js"]),
        ("go-test", GO_MODULE, "a/a.go", ["a/a_test.go", "b/b_test.go", "c/c_test.go"]),
        ("cargo-test", WORKSPACE, "crates/a/src/lib.rs", ["crates/a/src/lib.rs", "crates/b/src/lib.rs"]),
    ],
    ids=["vitest", "jest", "go-test", "cargo-test"],
)
def test_the_real_runner_runs_the_related_tests_and_then_the_selected(
    name, files, changed, failing, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", f"{TOOLS / 'js/node_modules/.bin'}{os.pathsep}{os.environ['PATH']}")
    tool = tools.find(name)
    found = read(
        tool.parser, run(tool, files, tmp_path / "one", lambda _: related(name, files, changed))
    ).findings
    assert sorted(finding.path for finding in found) == failing
    again = read(
        tool.parser, run(tool, files, tmp_path / "two", lambda argv: tool.select(argv, ".", found[:1]))
    )
    assert again.findings == found[:1]


def test_a_floor_that_is_not_measured_costs_no_narrowing():
    assert related("vitest", VITEST | {"vitest.config.mjs": "thresholds: { lines: 70 }"}, "a.mjs")


def test_the_type_tests_of_vitest_always_run():
    argv = related("vitest", VITEST | {"a.test-d.ts": ""}, "a.mjs", arguments="--run --typecheck")
    assert argv[-3:] == ("a.mjs", "c.test.mjs", "a.test-d.ts")


@pytest.mark.parametrize(
    ("test", "line", "target"),
    [("Test::test_it[a::b]", 3, "t.py::Test::test_it"), ("t.area", 3, "t.py"), ("test_it", None, "t.py")],
    ids=["a function", "a doctest", "defined elsewhere"],
)
def test_pytest_runs_a_failing_test_again_by_its_id(test, line, target):
    failure = Finding("", "", "", "t.py", line, test=test)
    assert tools.find("pytest").select(("pytest", "tests"), ".", [failure]) == ("pytest", target)


@pytest.mark.parametrize(
    ("name", "files", "changed", "arguments"),
    [
        ("vitest", VITEST | {"vitest.config.mjs": "setupFiles: ['./setup.mjs']"}, "a.mjs", None),
        ("vitest", VITEST | {"vitest.config.mjs": "thresholds: { lines: 70 }"}, "a.mjs", "--coverage"),
        ("jest", JEST | {"jest.config.js": "coverageThreshold: { global: { lines: 70 } }"}, "a.js", None),
        ("vitest", VITEST | {"a.json": ""}, "a.json", None),
        ("vitest", VITEST, "a.mjs", "--run unit"),
        ("vitest", VITEST | {"vitest.config.mjs": "typecheck: { include: ['t/*'] }"}, "a.mjs", None),
        ("jest", JEST | {"jest.config.js": "testEnvironment: './a.js'"}, "a.js", None),
        ("go-test", GO_MODULE | {"a/testdata/x.go": ""}, "a/testdata/x.go", None),
        ("go-test", GO_MODULE | {"a/rates.csv": ""}, "a/rates.csv", None),
        ("go-test", GO_MODULE, "main.go", None),
        ("go-test", GO_MODULE, "a/a.go", "./b"),
        ("cargo-test", WORKSPACE, "crates/a/src/lib.rs", "-p c"),
        (
            "cargo-test",
            WORKSPACE | crate("a", "crates/a/", "[features]\nx = []\n"),
            "crates/a/src/lib.rs",
            None,
        ),
        ("cargo-check", WORKSPACE, "crates/c/src/lib.rs", None),
        ("cargo-check", WORKSPACE | {"crates/a/src/lib.rs": ""}, "crates/a/src/lib.rs", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_doubt_means_the_full_run(name, files, changed, arguments):
    assert related(name, files, changed, arguments=arguments) is None


def test_cargo_check_drops_the_targets_that_an_affected_crate_does_not_have():
    files = WORKSPACE | {"crates/c/src/lib.rs": "pub fn n() {}\n"}
    assert related("cargo-check", files, "crates/c/src/lib.rs") == ("cargo", "check", "--workspace")


@pytest.mark.parametrize("name", ["pytest", "vitest", "jest", "go-test", "cargo-test"])
def test_a_failure_that_is_no_tests_cannot_be_selected(name):
    tool = tools.find(name)
    assert tool.select((*tool.command, *tool.defaults), ".", [Finding("", "coverage", "too low")]) is None
