import os

import pytest
from readings import read
from recording import run
from samples import GO, VITEST_HEAD, crate

from greengate import tools
from greengate.model import Finding
from greengate.tools.tool import Scope
from support import TOOLS, MemoryFiles

FAILS = "def test_it():\n    assert 0\n"
PYTHON = {
    "pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\npythonpath = ["src"]\n',
    "src/shop/__init__.py": "",
    "src/shop/prices.py": "",
    "src/shop/cart.py": "from . import prices\n",
    "src/shop/other.py": "",
    "src/shop/test_data.py": "from . import prices\n",
    "tests/test_cart.py": "from shop.cart import *\n" + FAILS,
    "tests/test_other.py": "import shop.other\n" + FAILS,
    "tests/deep/test_plain.py": FAILS,
}
PRICES = "src/shop/prices.py"
CART = "tests/test_cart.py"
PLAIN = "tests/deep/test_plain.py"
OTHER = "tests/test_other.py"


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
        ("pytest", PYTHON, PRICES, [CART]),
        ("vitest", VITEST, "a.mjs", ["a.test.mjs", "c.test.mjs"]),
        ("jest", JEST, "a.js", ["a.test.js", "c.test.js"]),
        ("go-test", GO_MODULE, "a/a.go", ["a/a_test.go", "b/b_test.go", "c/c_test.go"]),
        ("cargo-test", WORKSPACE, "crates/a/src/lib.rs", ["crates/a/src/lib.rs", "crates/b/src/lib.rs"]),
    ],
    ids=["pytest", "vitest", "jest", "go-test", "cargo-test"],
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


@pytest.mark.parametrize(
    ("more", "changed", "tests"),
    [
        ({}, "src/shop/__init__.py", [CART, OTHER]),
        ({"src/shop/other.py": "import subprocess\n"}, PLAIN, [PLAIN]),
        ({"src/shop/other.py": "import platform\nplatform.system()\n"}, PRICES, [CART]),
        ({"tests/deep/conftest.py": "import shop.prices\n"}, PRICES, [PLAIN, CART]),
        ({PLAIN: "pytest_plugins = ['help']\n", "tests/help.py": "import shop.cart"}, PRICES, [PLAIN, CART]),
        ({PLAIN: "import subprocess\n"}, PRICES, [PLAIN, CART]),
        ({PLAIN: "patch('shop.prices.total')\n"}, PRICES, [PLAIN, CART]),
        ({PLAIN: "def f(:\n"}, PRICES, [PLAIN, CART]),
        ({"src/shop/other.py": "import importlib\nimportlib.import_module(x)\n"}, PRICES, [CART, OTHER]),
        ({"tests/build/test_x.py": "import shop.prices\n"}, PRICES, [CART]),
        ({"pytest.ini": f"[pytest]\naddopts = --ignore=src --ignore {CART}\n"}, "src/shop/other.py", [OTHER]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_pytest_follows_every_way_of_loading_a_module(more, changed, tests):
    assert related("pytest", PYTHON | more, changed) == ("pytest", *tests)


def test_a_floor_that_is_not_measured_costs_no_narrowing():
    assert related("pytest", PYTHON | {".coveragerc": "[report]\nfail_under = 90\n"}, PRICES) == (
        "pytest",
        CART,
    )
    assert related("vitest", VITEST | {"vitest.config.mjs": "thresholds: { lines: 70 }"}, "a.mjs")


def test_a_narrowed_pytest_run_has_no_coverage_floor():
    assert related("pytest", PYTHON, PRICES, arguments="--cov=shop tests") == (
        *("pytest", "--cov=shop", "--cov-fail-under=0", CART),
    )


@pytest.mark.parametrize(
    ("name", "files", "changed", "arguments"),
    [
        ("pytest", PYTHON | {"tests/conftest.py": ""}, "tests/conftest.py", None),
        ("pytest", PYTHON | {"rates.csv": ""}, "rates.csv", None),
        ("pytest", PYTHON | {"src/shop/unused.py": ""}, "src/shop/unused.py", None),
        ("pytest", PYTHON | {"conftest.py": "import shop.prices"}, PRICES, None),
        ("pytest", PYTHON | {"conftest.py": "collect_ignore = []"}, PRICES, None),
        ("pytest", PYTHON | {"pytest.ini": "nonsense"}, PRICES, None),
        ("pytest", PYTHON, PRICES, "--doctest-modules"),
        ("pytest", PYTHON, PRICES, "--unknown tests"),
        ("pytest", PYTHON, PRICES, f"{CART}::test_it"),
        ("vitest", VITEST | {"vitest.config.mjs": "setupFiles: ['./setup.mjs']"}, "a.mjs", None),
        ("pytest", PYTHON, PRICES, "--cov=shop --cov-fail-under=90"),
        ("pytest", PYTHON | {".coveragerc": "[report]\nfail_under = 90\n"}, PRICES, "--cov=shop"),
        ("vitest", VITEST | {"vitest.config.mjs": "thresholds: { lines: 70 }"}, "a.mjs", "--coverage"),
        ("jest", JEST | {"jest.config.js": "coverageThreshold: { global: { lines: 70 } }"}, "a.js", None),
        ("vitest", VITEST | {"a.json": ""}, "a.json", None),
        ("vitest", VITEST, "a.mjs", "--run unit"),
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
