"""Outputs that the small red projects do not reach.

Those marked `written` were written from the tool's documentation or source. The rest are cut from real runs.
"""

import json

import pytest

from greengate import tools
from greengate.tools.reading import Output, parse
from support import MemoryFiles

FILES = "lib/a.ex test/a_test.exs src/a.erl test/a_SUITE.erl t/a.t spec/a_spec.lua a.lua src/A.hs test/a.ml"
FILES += " a.tf lib/a.dart test/a_test.dart src/a.gleam test/a_test.gleam lib/A.pm src/a.zig"


def read(name, stdout="", stderr="", code=1, options=()):
    tool, files = tools.find(name), MemoryFiles(dict.fromkeys(FILES.split(), ""))
    argv = (*tool.command, *tool.flags, *options)
    return parse(tool.parser, Output(argv, code, stdout, stderr, "/project", ".", files))


def places(reading):
    return [finding.place for finding in reading.findings]


ANALYSED = (
    "ERROR|COMPILE_TIME_ERROR|UNDEFINED_IDENTIFIER|/project/lib/a.dart|3|10|1|Undefined name 'a\\|b'.\n"
    "INFO|LINT|AVOID_PRINT|/project/lib/a.dart|4|3|5|Don't invoke 'print'.\n"
)
CREDO = {"check": "Credo.Check.A", "filename": "lib/a.ex", "line_no": 3, "column": None, "message": "Bad."}


@pytest.mark.parametrize(
    ("name", "printed", "wanted"),
    [
        ("dart-analyze", ANALYSED, ["lib/a.dart:3:10"]),
        (
            "flutter-analyze",
            "   info • Unused - it is • lib/a.dart:1:8 • unused_import\n",
            ["lib/a.dart:1:8"],
        ),
        ("credo", f"Compiling\n{json.dumps({'issues': [CREDO]}, indent=1)}\n", ["lib/a.ex:3"]),
        (
            "mix-dialyzer",
            "Starting Dialyzer\nlib/a.ex:5:7: Function a/0 has no local return\n",
            ["lib/a.ex:5:7"],
        ),
        (
            "mix-compile",
            '    error: undefined variable "x"\n    │\n  2 │   x\n    │   ^\n    │\n    └─ lib/a.ex:2:3: A.a/0\n',
            ["lib/a.ex:2:3"],
        ),
        (
            "mix-format",
            "The following files are not formatted:\n\n/project/lib/a.ex\n1 -|a  b\n",
            ["lib/a.ex"],
        ),
        ("stack-build", "a> /project/src/A.hs:3:5: error: [GHC-83865]\na>     • No.\n", ["src/A.hs:3:5"]),
    ],
)
def test_written_outputs(name, printed, wanted):
    assert places(read(name, printed)) == wanted


def test_written_an_info_counts_where_it_is_fatal():
    reading = read("dart-analyze", ANALYSED, options=["--fatal-infos"])
    assert [each.message for each in reading.findings] == ["Undefined name 'a|b'.", "Don't invoke 'print'."]


def test_written_dart_events():
    def test(number, name, *, groups=(1,), skipped=False, hidden=False):
        yield {"type": "testStart", "test": {"id": number, "name": name, "suiteID": 0, "groupIDs": groups}}
        yield {"type": "testDone", "testID": number, "skipped": skipped, "hidden": hidden}

    events = [
        {"type": "suite", "suite": {"id": 0, "path": "test/a_test.dart"}},
        *test(1, "loading test/a_test.dart", groups=(), hidden=True),
        *test(2, "adds"),
        *test(3, "later", skipped=True),
        {"type": "error", "testID": 2, "error": "Expected: <2>", "stackTrace": "test/a_test.dart 7:5  main"},
        {"type": "done", "success": False},
    ]
    reading = read("dart-test", "\n".join(map(json.dumps, events)))
    assert (places(reading), reading.tests_run, reading.skipped) == (["test/a_test.dart:7"], 1, ("later",))
    assert read("dart-test", "\n".join(map(json.dumps, events[:-1]))).trouble


def test_gleeunit():
    printed = (
        "\nassert test/a_test.gleam:13\n test: a_test.bad_test\n code: assert a.a() == 2\n left: 1\n"
        "right: literal\n info: Assertion failed.\n.\n1 passed, 1 failures\n"
    )
    reading = read("gleam-test", printed)
    assert (places(reading), reading.tests_run, reading.stopped) == (["test/a_test.gleam:13"], 2, None)
    skipping = printed.replace(
        ".\n1 passed, 1 failures", "a_test.lost_test skipped\n0 passed, 1 failures, 1 skipped"
    )
    assert [each.test for each in read("gleam-test", skipping).findings] == [
        "a_test.bad_test",
        "a_test.lost_test",
    ]


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("mix-test", "There are no tests to run\n"),
        ("mix-test", "Finished in 0.1 seconds\n1 test, 0 failures, 1 skipped\n"),
        ("rebar3-ct", "All 0 tests passed.\n"),
        ("prove", "t/a.t .. skipped: no\nFiles=1, Tests=0\nResult: NOTESTS\n"),
        ("cabal-test", "Up to date\n"),
    ],
)
def test_a_run_of_no_tests_says_so(name, printed):
    assert read(name, printed, code=0).tests_run == 0


@pytest.mark.parametrize(
    ("name", "stdout", "stderr", "wanted"),
    [
        (
            "mix-test",
            "  0) BTest: failure on setup_all callback, all tests have been invalidated\n     ** (RuntimeError) x\n"
            "     stacktrace:\n       test/a_test.exs:22: BTest.__ex_unit_setup_all_0/1\n\n"
            "2 tests, 0 failures, 1 invalid\n",
            "",
            ["test/a_test.exs:22"],
        ),
        ("mix-test", "** (CompileError) lib/a.ex:2: undefined function nope/0\n", "", ["lib/a.ex:2"]),
        (
            "mix-format",
            "",
            "** (SyntaxError) lib/a.ex:3:1: unexpected reserved word: end.\n",
            ["lib/a.ex:3:1"],
        ),
        (
            "rebar3-eunit",
            "Pending:\n  undefined\n\nFinished in 1\n3 tests, 0 failures, 1 cancelled\n",
            "",
            [""],
        ),
        (
            "prove",
            "t/a.t .. \nok 1\nboom at t/a.t line 3.\n\nTest Summary Report\n-----\nt/a.t (Wstat: 65280 Tests: 1)\n"
            "  Non-zero exit status: 255\n  Parse errors: No plan found in TAP output\nResult: FAIL\n",
            "",
            ["t/a.t:3"],
        ),
        (
            "dune-test",
            "",
            "           a alias test/runtest (exit 2)\n(cd _build/default/test && ./a.exe)\n"
            'Fatal error: exception File "test/a.ml", line 1, characters 9-15: Assertion failed\n',
            ["test/a.ml:1"],
        ),
        ("cabal-test", "Test suite own: RUNNING...\nNo.\nTest suite own: FAIL\n", "", [""]),
        ("terraform-fmt", "", "\nError: Missing expression\n\n  on a.tf line 2:\n", ["a.tf:2"]),
        (
            "gleam-format",
            "",
            "error: Syntax error\n  ┌─ ./src/a.gleam:1:8\n  │\n1 │ pub fn (\n",
            ["src/a.gleam:1:8"],
        ),
    ],
)
def test_a_failure_that_may_hide_others_says_that_it_stopped(name, stdout, stderr, wanted):
    reading = read(name, stdout, stderr)
    assert (places(reading), bool(reading.stopped)) == (wanted, True)


@pytest.mark.parametrize(
    ("name", "printed", "path"),
    [
        ("luacheck", "a.lua:1:7: (E011) expected identifier near '='\n", "a.lua"),
        ("selene", "a.lua:1:7: error[parse_error]: unexpected token `=`\n", "a.lua"),
        ("perlcritic", 'Problem while critiquing "lib/A.pm": Can\'t parse code\n', "lib/A.pm"),
        ("ormolu", "src/A.hs:5:1\n  The GHC parser (in Haddock mode) failed:\n  parse error\n", "src/A.hs"),
        ("dart-format", "line 2, column 1 of lib/a.dart: Expected to find ')'.\n", "lib/a.dart"),
        (
            "busted",
            "not ok 1 - suite spec/a_spec.lua\n# spec/a_spec.lua @ 1\n# Failure message: spec/a_spec.lua:1: no\n1..1\n",
            "spec/a_spec.lua",
        ),
    ],
)
def test_a_file_that_was_given_up_on_is_unread(name, printed, path):
    assert read(name, printed).unread == (path,)


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("credo", '** (Mix) The task "credo" could not be found\n'),
        ("prove", "t/a.t .. \nCan't locate Mojo/Base.pm in @INC at t/a.t line 1.\nResult: FAIL\n"),
        ("cabal-build", "cabal: Could not resolve dependencies:\n"),
        ("dune-build", 'File "test/a.ml", line 1, characters 31-35:\nError: Library "nope" not found.\n'),
        ("dune-fmt", "Error: Program ocamlformat not found in the tree or in PATH\n"),
        ("tflint", '{"issues":[],"errors":[{"message":"Failed; Plugin \\"aws\\" not found in /plugins"}]}'),
        (
            "terraform-validate",
            '{"diagnostics":[{"severity":"error","summary":"Module not installed","detail":"terraform init"}]}',
        ),
    ],
)
def test_what_is_not_installed_is_no_finding(name, printed):
    reading = read(name, printed)
    assert (reading.missing, reading.findings) == (True, ())
