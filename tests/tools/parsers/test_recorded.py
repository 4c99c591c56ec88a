"""Every parser, on what its real tool printed."""

import pytest
from readings import errors, read, replay
from recording import recorded
from samples import SAMPLES

from greengate import tools

NAMES = list(SAMPLES)
CASES = [(name, case) for name in NAMES for case in recorded(tools.find(name))]
FORMATTED = ["pkg/a.py:2 format", "pkg/a.py:6 format"]
PYRIGHT = ["pkg/a.py:5 reportAssignmentType", "pkg/a.py:7 reportUndefinedVariable"]
DEBUGGER = "src/a.js:2 lint/suspicious/noDebugger"
RED = {
    "ruff": ["pkg/a.py:2 I001", "pkg/a.py:3 F401", "pkg/a.py:7 F821"],
    "ruff-format": FORMATTED,
    "black": FORMATTED,
    "isort": ["pkg/a.py:2 format", "pkg/a.py:3 format"],
    "mypy": ["pkg/a.py:5 assignment", "pkg/a.py:7 name-defined"],
    "pyright": PYRIGHT,
    "basedpyright": ["pkg/a.py:3 reportUnusedImport", *PYRIGHT, "pkg/a.py:7 reportUnknownArgumentType"],
    "ty": ["pkg/a.py:5 invalid-assignment", "pkg/a.py:7 unresolved-reference"],
    "pyrefly": ["pkg/a.py:5 bad-assignment", "pkg/a.py:7 unknown-name"],
    "xo": ["index.js:2 no-debugger"],
    "flake8": ["pkg/a.py:3 F401", "pkg/a.py:6 E201", "pkg/a.py:6 E202", "pkg/a.py:7 F821"],
    "pylint": ["pkg/a.py:3 unused-import", "pkg/a.py:7 undefined-variable"],
    "tsc": ["src/a.ts:1 TS2322", "src/a.ts:2 TS2322"],
    "vue-tsc": ["A.vue:2 TS2322", "None:None TS2468"],
    "svelte-check": ["A.svelte:2 2322"],
    "eslint": ["src/a.js:2 no-debugger"],
    "biome": [DEBUGGER, "src/a.js:None format"],
    "biome-lint": [DEBUGGER],
    "biome-format": ["src/a.js:None format"],
    "oxlint": ["src/a.js:2 eslint(no-debugger)"],
    "stylelint": ["a.css:2 block-no-empty"],
    "prettier": ["src/a.js:None format"],
    "go-vet": ["a/a.go:6 vet"],
    "gofmt": ["a/a.go:3 format"],
    "golangci-lint": ["a/a.go:6 govet", "a/a.go:6 staticcheck"],
    "staticcheck": ["a/a.go:3 U1000"],
    "cargo-check": ["src/lib.rs:2 E0308"],
    "clippy": ["src/lib.rs:2 clippy::needless_return"],
    "cargo-fmt": ["src/lib.rs:3 format"],
}
#: For each runner: tests that ran, those skipped, and each failure's place and the end of its message.
TESTS = {
    "pytest": (
        7,
        ["TestCart::test_later"],
        {
            "TestCart::test_each (n=2)": ("tests/test_cart.py:18", "AssertionError: 2 != 1"),
            "TestCart::test_raises": ("tests/test_cart.py:15", "KeyError: 'k'"),
            "TestCart::test_sum": ("tests/test_cart.py:12", "AssertionError: 2 != 3"),
            "test_param[c::d]": ("tests/test_more.py:9", "assert 'c::d' == 'a.b'"),
            "test_setup": ("tests/test_more.py:14", "test_setup: OSError: no disk"),
            "test_strict": ("tests/test_more.py:18", "[XPASS(strict)]"),
        },
    ),
    "unittest": (
        4,
        [],
        {
            "TestCart.test_each (n=2)": ("tests/test_cart.py:21", "AssertionError: 2 != 1"),
            "TestCart.test_raises": ("tests/test_cart.py:16", "KeyError: 'k'"),
            "TestCart.test_sum": ("tests/test_cart.py:13", "AssertionError: 2 != 3"),
        },
    ),
    "vitest": (
        4,
        ["cart > later", "db > reads"],
        {
            "cart > adds": ("test/a.test.mjs:4", "+ sum: 2 - sum: 3 }"),
            "cart > throws": ("test/a.test.mjs:7", "TypeError: no price"),
            "expects": ("test/a.test.mjs:12", "expected 2 to be 3 // Object.is equality"),
            "db": ("test/hook.test.mjs:3", "Error: no db"),
        },
    ),
    "jest": (
        4,
        ["cart > later"],
        {
            "cart > adds": ("test/a.test.js:4", '+ "sum": 2, }'),
            "cart > throws": ("test/a.test.js:7", "TypeError: no price"),
            "expects": ("test/a.test.js:12", "Expected: 3 Received: 2"),
            "db > reads": ("test/hook.test.js:4", "Error: no db"),
        },
    ),
    "mocha": (
        3,
        ["cart later"],
        {
            "cart adds": ("test/a.test.js:5", "+ sum: 2 - sum: 3 }"),
            "cart throws": ("test/a.test.js:8", "TypeError: no price"),
            'db "before all" hook for "reads"': ("test/hook.test.js:3", "Error: no db"),
        },
    ),
    "ava": (
        3,
        ["later"],
        {
            "adds": ("test/cart.js:4", "- sum: 2, + sum: 3, }"),
            "throws": ("test/cart.js:6", "message: 'no price', } Error thrown in test"),
            "before function": ("test/db/hook.test.js:2", "message: 'no db', } Error thrown in test"),
        },
    ),
    "node-test": (
        3,
        ["cart > later"],
        {
            "cart > adds": ("test/a.test.js:4", "+ sum: 2 - sum: 3 }"),
            "cart > throws": ("test/a.test.js:7", "no price"),
            "db > reads": ("test/hook.test.js:4", "was cancelled"),
            "db": ("test/hook.test.js:2", "no db"),
        },
    ),
    "go-test": (
        5,
        ["TestLater"],
        {
            "TestSum": ("a/a_test.go:7", "TestSum: got 2, want 3"),
            "TestTable/first_case": ("a/a_test.go:12", "first_case: wrong"),
        },
    ),
    "cargo-test": (
        5,
        ["later"],
        {
            "cart::tests::adds": ("src/cart.rs:4", "failed left: 2 right: 3"),
            "cart::tests::panics": ("src/cart.rs:9", "did not panic as expected"),
            "adds": ("tests/api.rs:2", 'Error: "no price"'),
            "n (doctest)": ("src/lib.rs:3", "failed left: 1 right: 2"),
        },
    ),
}
STOPPED = {
    "mypy": "syntax duplicate",
    "pytest": "conftest interrupted",
    "tsc": "syntax types",
    "mocha": "unloadable",
    "ava": "timeout",
    "go-build": "imported syntax unresolved",
    "go-vet": "broken imported syntax unresolved",
    "golangci-lint": "broken",
    "staticcheck": "broken unresolved",
    "go-test": "panic init broken",
    "cargo-check": "unresolved dependant",
    "clippy": "broken",
    "cargo-fmt": "syntax",
    "cargo-test": "aborted broken",
}


def having(case):
    return [name for name, each in CASES if each == case]


@pytest.mark.parametrize("name", NAMES)
def test_a_clean_run_has_nothing_to_tell(name):
    reading = replay(name, "clean")
    assert (reading.findings, reading.trouble, reading.stopped) == ((), None, None)
    assert reading.tests_run == (1 if name in TESTS else None)


@pytest.mark.parametrize("name", RED)
def test_each_error_is_found_once(name):
    assert errors(replay(name, "red")) == RED[name]


@pytest.mark.parametrize("name", TESTS)
def test_a_failing_test_has_its_file_name_and_values(name):
    ran, skipped, failures = TESTS[name]
    reading = replay(name, "red")
    assert (reading.tests_run, list(reading.skipped)) == (ran, skipped)
    assert sorted(finding.test for finding in reading.findings) == sorted(failures)
    for finding in reading.findings:
        place, ending = failures[finding.test]
        assert finding.place == place
        assert finding.message.startswith(f"{finding.test}: ")
        assert finding.message.endswith(ending)


@pytest.mark.parametrize("name", NAMES)
def test_a_bad_configuration_is_trouble_in_the_tools_words(name):
    reading = replay(name, "trouble")
    assert not reading.findings
    assert reading.trouble
    assert "not in the expected format" not in reading.trouble
    assert reading.missing == (name in ("mypy", "pylint"))


@pytest.mark.parametrize("name", having("missing"))
def test_an_absent_plugin_or_dependency_is_missing(name):
    reading = replay(name, "missing")
    assert reading.missing
    assert "absent" in reading.trouble


@pytest.mark.parametrize(("name", "case"), CASES)
def test_a_run_is_stopped_only_where_a_failure_can_hide_another(name, case):
    reading = replay(name, case)
    assert bool(reading.stopped) == (case in STOPPED.get(name, "").split())
    assert reading.findings or not reading.stopped


@pytest.mark.parametrize(("name", "case"), CASES)
def test_an_exit_code_that_comes_with_findings_is_catalogued(name, case):
    tool = tools.find(name)
    assert recorded(tool)[case]["exit_code"] in (0, *tool.red) or replay(name, case).trouble


@pytest.mark.parametrize("name", NAMES)
def test_a_failure_that_prints_nothing_is_never_clean(name):
    tool = tools.find(name)
    silent = {"exit_code": min(tool.red), "stdout": "", "stderr": "", "reports": {}}
    assert read(tool.parser, recorded(tool)["clean"] | silent).trouble


@pytest.mark.parametrize(
    "name",
    ["ruff", "ruff-format", "black", "flake8", "pylint", "eslint", "xo", "biome", "oxlint", "prettier"],
)
def test_a_file_with_a_syntax_error_is_unread_and_the_rest_is_checked(name):
    reading = replay(name, "syntax")
    assert reading.unread in (("b.py",), ("b.js",))
    assert len({finding.path for finding in reading.findings}) == 2


@pytest.mark.parametrize("name", having("unloadable"))
def test_a_test_file_that_does_not_load_is_a_finding_of_no_test(name):
    finding = replay(name, "unloadable").findings[0]
    assert (finding.test, finding.line) == (None, 2)
    assert finding.message == f"{finding.rule}: at import"


@pytest.mark.parametrize("name", ["vitest", "mocha"])
def test_a_file_whose_set_up_fails_is_unread(name):
    assert [path.partition(".")[0] for path in replay(name, "red").unread] == ["test/hook"]


@pytest.mark.parametrize("name", having("none"))
def test_no_tests_is_a_count_of_zero_and_no_crash(name):
    reading = replay(name, "none")
    assert (reading.tests_run, reading.trouble, reading.findings) == (0, None, ())


@pytest.mark.parametrize("name", having("coverage"))
def test_a_missed_coverage_floor_is_a_measured_finding(name):
    assert errors(replay(name, "coverage")) == ["None:None coverage"]
    assert "coverage" in tools.find(name).measured_rules


def test_warnings_over_the_cap_are_errors():
    assert errors(replay("eslint", "capped")) == ["src/a.js:1 no-unused-vars", "src/a.js:2 no-debugger"]


def test_clippys_warnings_block_only_where_they_are_denied():
    assert [finding.severity for finding in replay("clippy", "warned").findings] == ["warning"]


def test_an_unhandled_rejection_fails_though_every_test_passed():
    assert [finding.message for finding in replay("vitest", "unhandled").findings] == ["Error: stray"]


def test_a_go_compile_error_keeps_the_lines_that_explain_it():
    assert replay("go-build", "broken").findings[1].message.endswith("call to F have () want (int)")


def test_pyreflys_warnings_block_where_its_settings_say_so():
    assert errors(replay("pyrefly", "warned")) == RED["pyrefly"]


def test_an_ava_test_keeps_its_file_and_name_whether_or_not_other_files_run():
    alone, among = (
        [(each.path, each.message) for each in replay("ava", case).findings if each.path == "test/cart.js"]
        for case in ("alone", "red")
    )
    assert len(alone) == 2
    assert alone == among


def test_ava_leaves_unread_a_file_whose_tests_did_not_all_run():
    assert replay("ava", "red").unread == ("test/db/hook.test.js",)
    assert replay("ava", "unloadable").unread == ("test/b.js",)
