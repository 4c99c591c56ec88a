"""Small projects on which the real tools are recorded: `SAMPLES[tool][case]`.

A sample maps paths to text. Its key `$`, if it has one, holds the arguments in place of the defaults.
"""

import json

PY_CLEAN = {"a.py": '"""A."""\n\nSIZE = 1\n'}
PY_RED = {"pkg/a.py": '"""A."""\nimport sys\nimport os\n\nSIZE: int = "1"\nprint( SIZE )\nprint(lost, sys)\n'}
PY_SYNTAX = {**PY_RED, "b.py": "x = 1\ndef f(:\n"}
PY_TESTS = """\
import unittest


def helper():
    raise KeyError("k")


class TestCart(unittest.TestCase):
    def test_passes(self):
        print("FAIL: only a print")

    def test_sum(self):
        self.assertEqual(1 + 1, 3)

    def test_raises(self):
        helper()

    def test_each(self):
        for n in (1, 2):
            with self.subTest(n=n):
                self.assertEqual(n, 1)

    @unittest.skip("later")
    def test_later(self):
        pass
"""
PYTEST_TESTS = """\
import pytest


@pytest.fixture
def broken():
    raise OSError("no disk")


@pytest.mark.parametrize("n", ["a.b", "c::d"])
def test_param(n):
    assert n == "a.b"


def test_setup(broken):
    pass


@pytest.mark.xfail(strict=True)
def test_strict():
    pass
"""
PY_PASSING = {
    "test_a.py": "import unittest\nclass T(unittest.TestCase):\n    def test_a(self):\n        pass\n"
}
PY_UNLOADABLE = {"test_b.py": "\nraise ValueError('at import')\n", "test_c.py": "import absent_package\n"}


def python_static(config, text):
    return {"clean": PY_CLEAN, "red": PY_RED, "syntax": PY_SYNTAX, "trouble": {**PY_CLEAN, config: text}}


def tsconfig(**options):
    return {"tsconfig.json": json.dumps({"compilerOptions": {"strict": True, "types": [], **options}})}


TS_RED = {
    **tsconfig(),
    "src/a.ts": 'export const n: number = "1";\nexport const f: (a: number) => void = (a: string) => a;\n',
}
TS = {
    "clean": {**tsconfig(), "a.ts": "export const n = 1;\n"},
    "red": TS_RED,
    "syntax": {**TS_RED, "b.ts": "const = ;\n"},
    "types": {**TS_RED, **tsconfig(types=["absent"])},
    "option": {**TS_RED, **tsconfig(nonsense=True)},
    "trouble": {"$": "--noEmit -p absent.json"},
}
JS_CLEAN = {"a.js": "export const n = 1;\n"}
JS_RED = {"src/a.js": "const unused = 1;\ndebugger;\nexport const  n = 1;\n"}
JS_SYNTAX = {**JS_RED, "b.js": "\nconst = ;\n"}
ESLINT = {"eslint.config.mjs": 'export default [{ rules: { "no-debugger": 2, "no-unused-vars": 1 } }];\n'}
BIOME = {
    "clean": JS_CLEAN,
    "red": JS_RED,
    "syntax": JS_SYNTAX,
    "trouble": {**JS_CLEAN, "biome.json": '{"x":1}'},
}
STYLELINT = {".stylelintrc.json": '{"rules": {"block-no-empty": true}}'}
SVELTE = {**tsconfig(skipLibCheck=True), "a.ts": "export {};\n"}
JS_TESTS = """
describe("cart", () => {
  it("passes", () => {});
  it("adds", () => {
    assert.deepStrictEqual({ sum: 1 + 1 }, { sum: 3 });
  });
  it("throws", () => {
    throw new TypeError("no price");
  });
  it.skip("later", () => {});
});
"""
HOOK = 'describe("db", () => {\n  HOOK(() => { throw new Error("no db"); });\n  it("reads", () => {});\n});\n'
EXPECT = 'it("expects", () => { expect(1 + 1).toBe(3); });\n'


def js_tests(head, suffix, hook, extra=""):
    passing = {f"test/a.test.{suffix}": head + '\nit("passes", () => {});\n'}
    return {
        "clean": {"package.json": "{}", **passing},
        "red": {
            "package.json": "{}",
            f"test/a.test.{suffix}": head + JS_TESTS + extra,
            f"test/hook.test.{suffix}": head + "\n" + HOOK.replace("HOOK", hook),
        },
        "unloadable": {
            "package.json": "{}",
            **passing,
            f"test/b.test.{suffix}": '\nthrow new RangeError("at import");\n',
        },
        "none": {"package.json": "{}"},
    }


ASSERT = 'const assert = require("node:assert");'
VITEST_HEAD = 'import assert from "node:assert"; import { describe, it, expect, beforeAll } from "vitest";'
VITEST = js_tests(VITEST_HEAD, "mjs", "beforeAll", EXPECT)
JEST = js_tests(ASSERT, "js", "beforeAll", EXPECT)
MOCHA = js_tests(ASSERT, "js", "before")
NODE = js_tests(ASSERT + ' const { describe, it, before } = require("node:test");', "js", "before")
MODULE = {"package.json": '{"type": "module"}\n'}
XO = {**MODULE, "index.js": "export const size = 1;\n", "$": "*.js"}
XO_RED = {**XO, "index.js": XO["index.js"] + "debugger;\n"}
AVA_HEAD = 'import test from "ava";\n'
AVA_CLEAN = {**MODULE, "test/a.js": AVA_HEAD + 'test("passes", t => t.pass());\n'}
AVA_TESTS = f"""{AVA_HEAD}test.serial("adds", t => {{
  t.log("a note");
  t.deepEqual({{ sum: 1 + 1 }}, {{ sum: 3 }});
}});
test("throws", () => {{ throw new TypeError("no price"); }});
test("passes", t => {{ console.log("not ok 9 - only a print"); t.pass(); }});
test.skip("later", () => {{}});
"""
AVA_HOOK = AVA_HEAD + 'test.before(() => { throw new Error("no db"); });\ntest("reads", t => t.pass());\n'
AVA_HANGING = AVA_HEAD + 'test("hangs", () => new Promise(done => setTimeout(done, 60000)));\n'
HALF_USED = "function used() {\n  return 1;\n}\nfunction unused() {\n  return 2;\n}\n"

GO = {"go.mod": "module example.com/shop\n\ngo 1.22\n", "main.go": "package main\n\nfunc main() {}\n"}
GO_BROKEN = {**GO, "a/a.go": 'package a\n\nvar N int = "1"\n\nfunc F(n int) {\n\tF()\n}\n'}
GO_IMPORTER = {"b/b.go": 'package b\n\nimport "example.com/shop/a"\n\nvar M = a.N\n'}
GO_VETTED = {**GO, "a/a.go": 'package a\n\nimport "fmt"\n\nfunc F() {\n\tfmt.Printf("%d", "x")\n}\n'}
GO_CASES = {
    "clean": GO,
    "broken": GO_BROKEN,
    "imported": {**GO_BROKEN, **GO_IMPORTER},
    "syntax": {**GO, "a/a.go": "package a\n\nfunc F( {\n"},
    "unresolved": {**GO, "a/a.go": 'package a\n\nimport _ "example.com/shop/gone"\n'},
    "missing": {
        **GO,
        "go.mod": GO["go.mod"] + "\nrequire example.com/absent v1.0.0\n",
        "a/a.go": 'package a\n\nimport _ "example.com/absent"\n',
    },
    "trouble": {**GO, "go.mod": "nonsense\n"},
}
GO_TESTS = """\
package a

import "testing"

func TestPasses(t *testing.T) {}

func TestSum(t *testing.T) {
\tt.Log("starting")
\tt.Errorf("got %d, want 3", 2)
}

func TestTable(t *testing.T) {
\tt.Run("first case", func(t *testing.T) { t.Fatal("wrong") })
\tt.Run("second", func(t *testing.T) {})
}

func TestLater(t *testing.T) { t.Skip("later") }
"""


def go_test(body):
    return {**GO, "a/a_test.go": f'package a\n\nimport "testing"\n\n{body}\n'}


def crate(name, folder="", more=""):
    return {f"{folder}Cargo.toml": f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'}


RUST = {**crate("shop"), "src/lib.rs": "#[test]\nfn passes() {}\n"}
RUST_RED = 'pub fn n() -> u32 {\n    "1"\n}\n'
RUST_CASES = {
    "clean": RUST,
    "red": {**RUST, "src/lib.rs": RUST_RED},
    "unresolved": {**RUST, "src/lib.rs": "use crate::gone::Thing;\n" + RUST_RED},
    "dependant": {
        "Cargo.toml": '[workspace]\nmembers = ["a", "b"]\nresolver = "2"\n',
        **crate("a", "a/"),
        **crate("b", "b/", '[dependencies]\na = { path = "../a" }\n'),
        "a/src/lib.rs": RUST_RED,
        "b/src/lib.rs": "",
    },
    "missing": {**RUST, **crate("shop", more='[dependencies]\nabsent-crate = "1"\n')},
    "trouble": {**RUST, "Cargo.toml": "[package\n"},
}
RUST_LINTED = {**RUST, "src/lib.rs": "pub fn n() -> u32 {\n    return 1;\n}\n"}
RUST_TESTS = {
    **RUST,
    "src/lib.rs": "pub mod cart;\n\n/// ```\n/// assert_eq!(shop::n(), 2);\n/// ```\n"
    "pub fn n() -> u32 {\n    1\n}\n"
    "#[test]\nfn passes() {}\n#[test]\n#[ignore]\nfn later() {}\n",
    "src/cart.rs": "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n"
    "        assert_eq!(1 + 1, 3);\n    }\n"
    "    #[test]\n    #[should_panic]\n    fn panics() {}\n}\n",
    "tests/api.rs": '#[test]\nfn adds() -> Result<(), String> {\n    Err("no price".into())\n}\n',
}

SAMPLES = {
    "ruff": python_static("ruff.toml", "nonsense = 1\n"),
    "ruff-format": python_static("ruff.toml", "nonsense = 1\n"),
    "mypy": {
        **python_static("mypy.ini", "[mypy]\nplugins = absent_plugin\n"),
        "duplicate": {"x/a.py": "", "y/a.py": ""},
    },
    "pyright": python_static("pyrightconfig.json", "{nonsense"),
    "basedpyright": python_static("pyrightconfig.json", "{nonsense"),
    "ty": {
        **python_static("ty.toml", "nonsense = 1\n"),
        "warned": {"a.py": "print(lost)\n", "$": "--warn unresolved-reference"},
    },
    "pyrefly": {
        **{
            case: {"pyrefly.toml": "", **files}
            for case, files in python_static("pyrefly.toml", "nonsense\n").items()
        },
        "warned": {**PY_RED, "pyrefly.toml": 'min-severity = "warn"\n', "$": "--warn unknown-name"},
    },
    "flake8": python_static(".flake8", "[flake8]\nmax-line-length = x\n"),
    "pylint": python_static(".pylintrc", "[MAIN]\nload-plugins = absent_plugin\n"),
    "black": python_static("pyproject.toml", '[tool.black]\nline-length = "x"\n'),
    "isort": python_static(".isort.cfg", "[settings]\nprofile = absent\n"),
    "pytest": {
        "clean": PY_PASSING,
        "red": {"tests/test_cart.py": PY_TESTS, "tests/test_more.py": PYTEST_TESTS},
        "unloadable": {**PY_PASSING, **PY_UNLOADABLE},
        "none": PY_CLEAN,
        "conftest": {**PY_PASSING, "conftest.py": "\nraise ValueError('at import')\n"},
        "interrupted": {
            "test_a.py": "import pytest\ndef test_a(): assert 0\ndef test_b(): pytest.exit('stop')\n"
        },
        "coverage": {**PY_PASSING, **PY_CLEAN, "$": "--cov=. --cov-fail-under=100"},
        "missing": {**PY_PASSING, "pytest.ini": "[pytest]\naddopts = --absent-plugin\n"},
        "trouble": {**PY_PASSING, "pytest.ini": "nonsense\n"},
    },
    "unittest": {
        "clean": PY_PASSING,
        "red": {"tests/__init__.py": "", "tests/test_cart.py": PY_TESTS},
        "unloadable": {**PY_PASSING, **PY_UNLOADABLE},
        "none": PY_CLEAN,
        "trouble": {"$": "discover -s absent"},
    },
    "tsc": TS,
    "vue-tsc": {
        "clean": TS["clean"],
        "red": {
            **tsconfig(skipLibCheck=True),
            "A.vue": '<script lang="ts">\nconst n: number = "1";\n</script>\n',
        },
        "trouble": TS["trouble"],
    },
    "svelte-check": {
        "clean": {**SVELTE, "A.svelte": "<p>a</p>\n"},
        "red": {
            **SVELTE,
            "A.svelte": '<script lang="ts">\nconst n: number = "1";\n</script>\n<img src="a" />\n',
        },
        "trouble": {"$": "--tsconfig absent.json"},
    },
    "eslint": {
        "clean": {**ESLINT, **JS_CLEAN},
        "red": {**ESLINT, **JS_RED},
        "syntax": {**ESLINT, **JS_SYNTAX},
        "capped": {**ESLINT, **JS_RED, "$": "--max-warnings 0 ."},
        "missing": {**JS_CLEAN, "eslint.config.mjs": 'import "absent-plugin";\n'},
        "trouble": JS_CLEAN,
    },
    "xo": {
        "clean": XO,
        "red": XO_RED,
        "syntax": {**XO_RED, "b.js": JS_SYNTAX["b.js"]},
        "trouble": {**XO, "xo.config.js": "nonsense(\n"},
    },
    "ava": {
        "clean": AVA_CLEAN,
        "red": {**MODULE, "test/cart.js": AVA_TESTS, "test/db/hook.test.js": AVA_HOOK},
        "alone": {"package.json": '{"type": "module", "ava": {"failFast": true}}', "test/cart.js": AVA_TESTS},
        "unloadable": {**AVA_CLEAN, "test/b.js": '\nthrow new Error("at import");\n'},
        "timeout": {**MODULE, "test.js": AVA_HANGING, "$": "--timeout=3s"},
        "none": MODULE,
        "trouble": {**AVA_CLEAN, "ava.config.js": "nonsense(\n"},
    },
    "biome": BIOME,
    "biome-lint": BIOME,
    "biome-format": BIOME,
    "oxlint": {
        "clean": JS_CLEAN,
        "red": {**JS_RED, "$": "-D no-debugger"},
        "syntax": JS_SYNTAX,
        "trouble": {**JS_CLEAN, ".oxlintrc.json": "{nonsense"},
    },
    "stylelint": {
        "clean": {**STYLELINT, "a.css": "a { top: 0 }\n"},
        "red": {**STYLELINT, "a.css": "\na {}\n"},
        "syntax": {**STYLELINT, "a.css": "\na {\n"},
        "trouble": {"a.css": ""},
    },
    "prettier": {
        "clean": JS_CLEAN,
        "red": JS_RED,
        "syntax": JS_SYNTAX,
        "missing": {**JS_CLEAN, ".prettierrc": '{ "plugins": ["absent-plugin"] }\n'},
        "trouble": {**JS_CLEAN, ".prettierrc": "{nonsense"},
    },
    "vitest": {
        **VITEST,
        "unhandled": {
            "a.test.mjs": VITEST_HEAD + '\nit("a", () => { Promise.reject(new Error("stray")); });\n'
        },
        "coverage": {
            "a.mjs": HALF_USED + "export { used, unused };\n",
            "a.test.mjs": VITEST_HEAD + '\nimport { used } from "./a.mjs";\nit("a", () => { used(); });\n',
            "$": "--run --coverage --coverage.thresholds.lines=100",
        },
        "missing": {"vitest.config.mjs": 'import "absent-plugin";\n'},
        "trouble": {"vitest.config.mjs": 'throw new Error("bad configuration");\n'},
    },
    "jest": {
        **JEST,
        "coverage": {
            "package.json": '{"jest": {"collectCoverage": true, "coverageThreshold": {"global": '
            '{"lines": 100}}}}',
            "a.js": HALF_USED + "module.exports = { used, unused };\n",
            "a.test.js": 'it("a", () => { require("./a").used(); });\n',
        },
        "missing": {"package.json": '{"jest": {"preset": "absent-preset"}}'},
        "trouble": {"jest.config.js": 'throw new Error("bad configuration");\n'},
    },
    "mocha": {**MOCHA, "trouble": {**MOCHA["clean"], ".mocharc.json": "{nonsense"}},
    "node-test": {
        **NODE,
        "coverage": {
            "a.js": HALF_USED + "module.exports = { used, unused };\n",
            "a.test.js": 'require("node:test")("a", () => { require("./a").used(); });\n',
            "$": "--experimental-test-coverage --test-coverage-lines=100",
        },
        "trouble": {"$": "--nonsense"},
    },
    "go-build": {**GO_CASES, "empty": {"go.mod": GO["go.mod"]}, "many": {**GO, "b/main.go": GO["main.go"]}},
    "go-vet": {**GO_CASES, "red": GO_VETTED},
    "gofmt": {
        "clean": GO,
        "red": {**GO, "a/a.go": "package a\n\nvar  N = 1\n"},
        "syntax": GO_CASES["syntax"],
        "trouble": {"$": "-l absent"},
    },
    "staticcheck": {
        **{case: GO_CASES[case] for case in ("clean", "broken", "unresolved", "missing")},
        "red": {**GO, "a/a.go": "package a\n\nfunc f() {}\n"},
        "trouble": {**GO, "staticcheck.conf": "nonsense"},
    },
    "golangci-lint": {
        "clean": GO,
        "red": GO_VETTED,
        "broken": GO_BROKEN,
        "missing": GO_CASES["missing"],
        "trouble": {**GO, ".golangci.yml": "version: nonsense\n"},
    },
    "go-test": {
        "clean": go_test("func TestPasses(t *testing.T) {}"),
        "red": {**GO, "a/a_test.go": GO_TESTS},
        "panic": go_test('func TestPanics(t *testing.T) { panic("boom") }\n\nfunc TestNext(t *testing.T) {}'),
        "init": go_test('func init() { panic("at load") }\n\nfunc TestNext(t *testing.T) {}'),
        "broken": go_test("func TestBroken(t *testing.T) { lost() }"),
        "none": GO,
        "missing": GO_CASES["missing"],
        "trouble": GO_CASES["trouble"],
    },
    "cargo-check": RUST_CASES,
    "clippy": {
        "clean": RUST,
        "warned": RUST_LINTED,
        "red": {**RUST_LINTED, "$": "--all-targets -- -D warnings"},
        "broken": RUST_CASES["red"],
        "trouble": {**RUST, "clippy.toml": "nonsense = 1\n"},
    },
    "cargo-fmt": {
        "clean": RUST,
        "red": {**RUST, "src/lib.rs": "pub fn a() {}\n\npub fn  b() {}\n"},
        "syntax": {**RUST, "src/lib.rs": "\npub fn a( {}\n"},
        "trouble": RUST_CASES["trouble"],
    },
    "cargo-test": {
        "clean": RUST,
        "red": RUST_TESTS,
        "aborted": {**RUST, "src/lib.rs": "#[test]\nfn aborts() {\n    std::process::abort();\n}\n"},
        "broken": RUST_CASES["red"],
        "none": {**RUST, "src/lib.rs": ""},
        "trouble": RUST_CASES["trouble"],
    },
}
