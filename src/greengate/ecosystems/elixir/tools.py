"""Mix's own tasks, Credo and Dialyxir."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

_ENV = {"HEX_OFFLINE": "1", "REBAR_OFFLINE": "1"}
_SOURCES = argv("*.ex *.exs *.heex *.eex *.leex")

MIX_COMPILE = Tool(
    name="mix-compile",
    kind=Kind.BUILD,
    command=("mix", "compile"),
    parser="mix_compile",
    # Before 1.15, a file that needs no compiling does not repeat its warnings.
    flags=("--all-warnings",),
    env=_ENV,
    dropped=words("--force --all-warnings --verbose"),
    configs=(".formatter.exs",),
    needs_dependencies=True,
    outputs={"_build/": {"MIX_BUILD_ROOT": "{cache}/mix-{check}"}},
    install="see https://elixir-lang.org/install.html",
    verified="1.14.0",
)

MIX_FORMAT = Tool(
    name="mix-format",
    kind=Kind.FORMAT,
    command=("mix", "format"),
    parser="mix_format",
    defaults=("--check-formatted",),
    env=_ENV,
    valued=words("--dot-formatter"),
    dropped=words("--dry-run --check-equivalent --migrate --force --no-exit"),
    required=("--check-formatted",),
    sources=_SOURCES,
    outputs=MIX_COMPILE.outputs,
    reformat=argv("mix format --stdin-filename {file} -"),
    fix=("mix", "format"),
    install=MIX_COMPILE.install,
    verified="1.14.0",
)

CREDO = Tool(
    name="credo",
    kind=Kind.LINT,
    command=("mix", "credo"),
    aliases=(("mix", "credo", "suggest"),),
    parser="credo",
    flags=("--format=json",),
    env=_ENV,
    # One bit for each category of issue, a project's own among them. Errors start at 128.
    red=frozenset(range(1, 128)),
    valued=words("--format --min-priority -C --config-name --config-file -c --checks --only -i --ignore"),
    switches=words("--strict -a --all -A --all-priorities"),
    dropped=words("--format --mute-exit-status --watch"),
    sources=_SOURCES,
    configs=(".credo.exs",),
    needs_dependencies=True,
    outputs=MIX_COMPILE.outputs,
    measured_rules=words(
        "Credo.Check.Readability.MaxLineLength Credo.Check.Refactor.CyclomaticComplexity \
        Credo.Check.Refactor.ABCSize Credo.Check.Refactor.Nesting"
    ),
)

DIALYXIR = replace(
    MIX_COMPILE,
    name="mix-dialyzer",
    kind=Kind.TYPECHECK,
    command=("mix", "dialyzer"),
    parser="dialyzer",
    flags=("--format", "dialyzer"),
    red=frozenset({1, 2}),
    builds=True,
    valued=words("--format"),
    dropped=words("--format --no-compile --no-check --plt --quiet --ignore-exit-status"),
    sources=(*_SOURCES, "*.erl", "*.hrl"),
    configs=(".dialyzer_ignore*",),
    rewords=True,
    install=None,
    verified=None,
)

MIX_TEST = replace(
    MIX_COMPILE,
    name="mix-test",
    kind=Kind.TEST,
    command=("mix", "test"),
    parser="exunit",
    flags=argv("--max-failures 1000000 --formatter ExUnit.CLIFormatter"),
    red=frozenset({1, 2}),
    valued=words(
        "--max-failures --formatter --include --exclude --only --seed --timeout --max-cases --partitions \
        --slowest --export-coverage --exit-status"
    ),
    switches=words("--trace --no-start --warnings-as-errors"),
    dropped=words(
        "--max-failures --formatter --failed --stale --cover --export-coverage --partitions --no-compile \
        --exit-status --listen-on-stdin --raise --force"
    ),
)

TOOLS = (DIALYXIR, MIX_FORMAT, CREDO, MIX_TEST, MIX_COMPILE)
