"""The catalogue's flags, on the real tools."""

import os
from dataclasses import replace

import pytest
from readings import errors, read, replay
from recording import run
from samples import ASSERT, PY_PASSING, PY_RED, SAMPLES, TS_RED, VITEST_HEAD, tsconfig

from greengate import tools
from support import TOOLS

CACHES = (".ruff_cache/", "node_modules/")
SNAPSHOTS = '\nit("a", () => { expect(1).toMatchSnapshot(); expect(2).toMatchInlineSnapshot(); });\n'


@pytest.fixture(autouse=True)
def node_tools(isolated, monkeypatch):
    monkeypatch.setenv("PATH", f"{TOOLS / 'js/node_modules/.bin'}{os.pathsep}{os.environ['PATH']}")


def live(name, sample, scratch):
    tool = tools.find(name)
    return read(tool.parser, run(tool, sample, scratch))


@pytest.mark.parametrize(
    "name", ["ruff", "ruff-format", "pytest", "unittest", "tsc", "eslint", "biome", "gofmt", "cargo-fmt"]
)
def test_the_tool_still_prints_what_was_recorded(name, tmp_path):
    assert errors(live(name, SAMPLES[name]["red"], tmp_path)) == errors(replay(name, "red"))


def test_a_class_whose_set_up_fails_leaves_its_file_unread(tmp_path):
    text = PY_PASSING["test_a.py"] + "    @classmethod\n    def setUpClass(cls):\n        raise OSError\n"
    assert live("unittest", {"test_a.py": text}, tmp_path).unread == ("test_a.py",)


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("ruff", {**PY_RED, "ruff.toml": "fix = true\nfix-only = true\n"}),
        ("tsc", {**TS_RED, **tsconfig(composite=True, outDir="dist")}),
        ("vitest", {"a.test.mjs": VITEST_HEAD + SNAPSHOTS, "vitest.config.mjs": "export default {};"}),
        ("jest", {"package.json": "{}", "a.test.js": ASSERT + SNAPSHOTS}),
    ],
    ids=["ruff's fixes", "tsc's build information", "vitest's snapshots", "jest's snapshots"],
)
def test_nothing_is_written_whatever_the_configuration(name, sample, tmp_path):
    assert live(name, sample, tmp_path).findings
    root = tmp_path / "project"
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    assert {name: path.read_text() for name, path in files.items() if not name.startswith(CACHES)} == sample


def test_go_build_writes_no_binary(tmp_path):
    assert not live("go-build", SAMPLES["go-build"]["clean"], tmp_path).trouble
    assert sorted(os.listdir(tmp_path / "project")) == ["go.mod", "main.go"]


def test_pytest_goes_on_though_the_project_asks_to_fail_fast(tmp_path):
    tests = "def test_a(): assert 0\ndef test_b(lost): pass\ndef f():\n    '''\n    >>> 1\n    2\n    '''\n"
    sample = {"pytest.ini": "[pytest]\naddopts = -x --doctest-modules\n", "test_m.py": tests}
    assert sorted(finding.message for finding in live("pytest", sample, tmp_path).findings) == [
        "test_a: assert 0",
        "test_b: fixture 'lost' not found",
        "test_m.f: Expected: 2 Got: 1",
    ]


def test_an_inherited_test_belongs_to_the_file_that_collects_it(tmp_path):
    sample = {
        "base.py": "class Base:\n    def test_a(self): assert 0\n",
        "test_m.py": "from base import Base\nclass TestM(Base): pass\n",
    }
    (finding,) = live("pytest", sample, tmp_path).findings
    assert (finding.place, finding.test) == ("test_m.py", "TestM::test_a")


def test_a_denied_lint_in_one_crate_does_not_hide_those_of_its_dependants(tmp_path):
    linted = "pub fn n() -> u32 {\n    return 1;\n}\n"
    sample = SAMPLES["cargo-check"]["dependant"] | {"a/src/lib.rs": linted, "b/src/lib.rs": linted}
    reading = live("clippy", {**sample, "$": "--workspace -- -D warnings"}, tmp_path)
    assert [finding.path for finding in reading.findings if finding.severity == "error"] == [
        "a/src/lib.rs",
        "b/src/lib.rs",
    ]
    assert not reading.stopped


@pytest.mark.parametrize(
    ("name", "flags", "parser"),
    [("ruff", ("--output-format=sarif",), "sarif"), ("biome-lint", ("--reporter=checkstyle",), "checkstyle")],
)
def test_a_shared_format_gives_the_same_errors(name, flags, parser, tmp_path):
    printed = run(replace(tools.find(name), flags=flags), SAMPLES[name]["red"], tmp_path)
    assert errors(read(parser, printed)) == errors(replay(name, "red"))


def test_plain_junit_gives_the_failures_and_the_count(tmp_path):
    sample = {**PY_PASSING, "test_b.py": "def test_b(): raise KeyError(1)\n"}
    reading = read("junit", run(tools.find("pytest"), sample, tmp_path))
    assert [finding.message for finding in reading.findings] == ["test_b.test_b: KeyError: 1"]
    assert reading.tests_run == 2
