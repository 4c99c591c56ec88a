"""Cabal, Stack, HLint, Ormolu and Fourmolu."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

CABAL_BUILD = Tool(
    name="cabal-build",
    kind=Kind.BUILD,
    command=("cabal", "build"),
    aliases=(("cabal", "v2-build"),),
    parser="ghc",
    flags=("--offline", "--keep-going"),
    needs_dependencies=True,
    outputs={"dist-newstyle/": {}},
    install="see https://www.haskell.org/ghcup/",
    verified="3.4.1.0",
)

CABAL_TEST = replace(
    CABAL_BUILD,
    name="cabal-test",
    kind=Kind.TEST,
    command=("cabal", "test"),
    aliases=(("cabal", "v2-test"),),
    parser="haskell_test",
    # One at a time, or the suites' lines are mixed.
    flags=(*CABAL_BUILD.flags, "--test-show-details=direct", "-j1"),
)

STACK_BUILD = replace(
    CABAL_BUILD,
    name="stack-build",
    command=("stack", "build"),
    aliases=(),
    # With `--only-locals` it fails where it would have to fetch a package of the snapshot.
    flags=argv("--no-install-ghc --only-locals --lock-file=read-only --keep-going"),
    outputs={".stack-work/": {}},
    verified=None,
)

STACK_TEST = replace(
    STACK_BUILD, name="stack-test", kind=Kind.TEST, command=("stack", "test"), parser="haskell_test"
)

HLINT = Tool(
    name="hlint",
    kind=Kind.LINT,
    command=("hlint",),
    parser="hlint",
    defaults=(".",),
    flags=("--json",),
    valued=words("-h --hint -i --ignore -X --language --ignore-glob --cpp-define --cpp-include"),
    switches=words("-j -g --git"),
    dropped=words("--json --sarif --cc -r --report --refactor --no-exit-code -g --git"),
    sources=("*.hs", "*.lhs"),
    configs=(".hlint.yaml",),
    install="cabal install hlint",
    verified="3.3.6",
)

ORMOLU = Tool(
    name="ormolu",
    kind=Kind.FORMAT,
    command=("ormolu",),
    parser="ormolu",
    defaults=("--mode=check", "{files}"),
    red=frozenset({3, 100, 102}),
    valued=words("-m --mode -o --ghc-opt"),
    switches=words("-c --check-idempotence -e --cabal-default-extensions --no-cabal"),
    dropped=words("-m --mode -i"),
    required=("--mode=check",),
    sources=("*.hs",),
    configs=argv(".ormolu fourmolu.yaml *.cabal"),
    file_flags=(),
    fix=("ormolu", "--mode=inplace"),
    install="cabal install ormolu",
    verified="0.3.1.0",
)

FOURMOLU = replace(
    ORMOLU,
    name="fourmolu",
    command=("fourmolu",),
    fix=("fourmolu", "--mode=inplace"),
    install="cabal install fourmolu",
    verified=None,
)

TOOLS = (HLINT, ORMOLU, FOURMOLU, CABAL_TEST, STACK_TEST, CABAL_BUILD, STACK_BUILD)
