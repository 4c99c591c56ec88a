"""rebar3's tasks. Each of them compiles first, which runs the project's hooks and plugins."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv
from greengate.tools.tool import Tool
from greengate.values import replace

COMPILE = Tool(
    name="rebar3-compile",
    kind=Kind.BUILD,
    command=("rebar3", "compile"),
    parser="erlc",
    env={"REBAR_OFFLINE": "1", "REBAR_COLOR": "none"},
    builds=True,
    needs_dependencies=True,
    outputs={"_build/": {}, "rebar.lock": {}},
    install="see https://rebar3.org/docs/getting-started/",
    verified="3.19.0",
)

DIALYZER = replace(
    COMPILE,
    name="rebar3-dialyzer",
    kind=Kind.TYPECHECK,
    command=("rebar3", "dialyzer"),
    parser="dialyzer",
    sources=argv("*.erl *.hrl *.xrl *.yrl *.app.src"),
    rewords=True,
)

XREF = replace(
    DIALYZER,
    name="rebar3-xref",
    kind=Kind.LINT,
    command=("rebar3", "xref"),
    parser="xref",
    # It runs beside Dialyzer, so it compiles into a folder of its own.
    env={**COMPILE.env, "REBAR_PROFILE": "greengate"},
    rewords=False,
)

EUNIT = replace(COMPILE, name="rebar3-eunit", kind=Kind.TEST, command=("rebar3", "eunit"), parser="eunit")
COMMON_TEST = replace(EUNIT, name="rebar3-ct", command=("rebar3", "ct"), parser="common_test")

TOOLS = (DIALYZER, XREF, EUNIT, COMMON_TEST, COMPILE)
