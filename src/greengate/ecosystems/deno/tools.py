"""Deno's own commands."""

from __future__ import annotations

from itertools import pairwise

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Argv, Tool
from greengate.values import replace

_CODE = argv("*.ts *.tsx *.mts *.cts *.js *.jsx *.mjs *.cjs")
_SUFFIXES = (*(name[1:] for name in _CODE), ".md", "*")
_VALUED = "-c --config --import-map --ext"


def _unlocked(command: Argv) -> Argv:
    """Where there is no lockfile to respect, it would write one."""
    return command if "--frozen" in command else (*command[:2], "--no-lock", *command[2:])


def _as_a_dry_test_run(command: Argv) -> Argv:
    """`deno check` downloads what it lacks and has no `--cached-only`; `deno test --no-run` checks the same."""
    rest: list[str] = []
    for before, word in pairwise(command[1:]):
        is_folder = (
            not word.startswith("-") and before not in _VALUED.split() and not word.endswith(_SUFFIXES)
        )
        # Of a folder it would take only the tests.
        rest += [f"{word.rstrip('/')}/**/{name}" for name in _CODE] if is_folder else [word]
    if all(word.startswith("-") or before in _VALUED.split() for before, word in pairwise(command[1:])):
        return _as_a_dry_test_run((*command, "."))
    return _unlocked((command[0], "test", "--no-run", *rest))


DENO_LINT = Tool(
    name="deno-lint",
    kind=Kind.LINT,
    command=("deno", "lint"),
    parser="deno_lint",
    flags=("--json",),
    env={"DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PROMPT": "1", "NO_COLOR": "1", "RUST_BACKTRACE": "0"},
    valued=words(_VALUED),
    switches=words("-q --quiet --no-config"),
    dropped=words("--fix --json --compact --watch"),
    sources=_CODE,
    configs=argv("deno.json deno.jsonc"),
    fix=argv("deno lint --fix"),
    install="see https://docs.deno.com/runtime/getting_started/installation/",
    verified="2.8.0",
)

DENO_FMT = replace(
    DENO_LINT,
    name="deno-fmt",
    kind=Kind.FORMAT,
    command=("deno", "fmt"),
    parser="deno_fmt",
    defaults=("--check",),
    flags=(),
    valued=words(f"{_VALUED} --line-width --indent-width --prose-wrap"),
    dropped=words("--watch --fail-fast -q --quiet"),
    required=("--check",),
    sources=(
        *_CODE,
        *argv("*.json *.jsonc *.md *.markdown *.css *.scss *.sass *.less *.html *.yml *.yaml *.ipynb"),
    ),
    fix=("deno", "fmt"),
)

DENO_CHECK = replace(
    DENO_LINT,
    name="deno-check",
    kind=Kind.TYPECHECK,
    command=("deno", "check"),
    parser="deno_check",
    defaults=(".",),
    flags=("--cached-only",),
    flags_with={"deno.lock": ("--frozen",)},
    arrange=_as_a_dry_test_run,
    switches=words("-q --quiet --no-config --doc --allow-import -I"),
    dropped=words("--watch -r --reload --frozen --no-lock --all --remote"),
    configs=argv("deno.json deno.jsonc import_map.json package.json tsconfig.json"),
    closed=False,
    needs_dependencies=True,
    rewords=True,
    fix=None,
)

DENO_TEST = replace(
    DENO_CHECK,
    name="deno-test",
    kind=Kind.TEST,
    command=("deno", "test"),
    parser="deno_test",
    defaults=(),
    flags=("--cached-only", "--junit-path={report}"),
    arrange=_unlocked,
    valued=words(f"{_VALUED} --filter --junit-path --reporter --seed"),
    switches=words(
        "-A --allow-all --allow-read --allow-write --allow-net --allow-env --allow-run --allow-sys --allow-ffi \
        --allow-import -R -W -N -E -S -P --parallel --doc --no-check --trace-leaks -q --quiet"
    ),
    dropped=words(
        "--watch -r --reload --frozen --no-lock --cached-only --coverage --clean --fail-fast --junit-path --reporter"
    ),
    sources=(),
    rewords=False,
)

TOOLS = (DENO_LINT, DENO_FMT, DENO_CHECK, DENO_TEST)
