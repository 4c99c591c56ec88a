from dataclasses import replace

from harness import Case

CODE = "-module(app).\n-export([double/1]).\ndouble(N) -> N * 2.\n"
UNITS = """\
-module(app_tests).
-include_lib("eunit/include/eunit.hrl").
old_test() -> ?assertEqual(1, app:double(0)).
doubles_test() -> ?assertEqual(4, app:double(2)).
"""
SUITE = """\
-module(app_SUITE).
-export([all/0, old/1, doubles/1]).
all() -> [old, doubles].
old(_) -> 1 = app:double(0).
doubles(_) -> 4 = app:double(2).
"""
SETTINGS = "{xref_checks, [undefined_function_calls]}.\n{dialyzer, [{base_plt_apps, [erts]}]}.\n"
PROJECT = {
    ".gitignore": "_build/\n",
    "rebar.config": SETTINGS,
    "src/app.app.src": '{application, app, [{description, "a"}, {vsn, "1"}, {applications, []}]}.\n',
    "src/app.erl": CODE,
}
HEADED = {
    "include/factor.hrl": "-define(FACTOR, 2).\n",
    "src/app.erl": CODE.replace("double(N) -> N * 2", '-include("factor.hrl").\ndouble(N) -> N * ?FACTOR'),
}
TRIPLES = {"src/app.erl": CODE.replace("2", "3")}
# So that the work tree has a build of its own, which the base must not take for its own.
BUILT = ("REBAR_OFFLINE=1 rebar3 as test compile",)


def module(old, new="ok"):
    return {"src/m.erl": f"-module(m).\n-export([a/0, b/0]).\na() -> {old}.\nb() -> {new}.\n"}


def case(tool, old, new, **rest):
    return Case(tool, PROJECT | module(old), ("src/m.erl", 3), module(old, new), ("src/m.erl", 4), **rest)


CASES = [
    case("rebar3-compile", "Old", "New", stops=True),
    replace(
        case("rebar3-xref", "old:call()", "new:call()"),
        variant="old-lock",
        setup=("echo '[ ].' >rebar.lock",),
    ),
    case("rebar3-xref", "old:call()", "new:call()"),
    case("rebar3-dialyzer", "catch app:double(old)", "catch app:double(new)"),
    Case(
        "rebar3-eunit",
        {**PROJECT, **HEADED, "test/app_tests.erl": UNITS},
        ("test/app_tests.erl", 3),
        {"include/factor.hrl": "-define(FACTOR, 3).\n"},
        ("test/app_tests.erl", 4),
        setup=BUILT,
        leak={"rebar.config": '{erl_opts, [{i, "{root}/include"}]}.\n'},
    ),
    Case(
        "rebar3-ct",
        {**PROJECT, "test/app_SUITE.erl": SUITE},
        ("test/app_SUITE.erl", 4),
        TRIPLES,
        ("test/app_SUITE.erl", 5),
        setup=BUILT,
    ),
]
