"""Dune's aliases."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

BUILD = Tool(
    name="dune-build",
    kind=Kind.BUILD,
    command=("dune", "build"),
    parser="dune",
    # Without the first it looks above for a larger workspace; without the second, rules write in the tree.
    flags=("--root=.", "--disable-promotion", "--promote-install-files=false"),
    env={"CLICOLOR_FORCE": "0"},
    needs_dependencies=True,
    outputs={"_build/": {"DUNE_BUILD_DIR": "{cache}/dune-{check}"}},
    install="opam install dune",
    verified="2.9.3",
)

TEST = replace(
    BUILD,
    name="dune-test",
    kind=Kind.TEST,
    command=("dune", "runtest"),
    aliases=(("dune", "test"),),
    parser="dune_test",
    # Unforced, a test that passed before prints nothing, which reads the same as no test.
    flags=(*BUILD.flags, "--force", "--diff-command=diff -u"),
    env={**BUILD.env, "ALCOTEST_SHOW_ERRORS": "1", "ALCOTEST_COMPACT": "0", "ALCOTEST_COLUMNS": "400"},
)

FORMAT = replace(
    BUILD,
    name="dune-fmt",
    kind=Kind.FORMAT,
    command=("dune", "build", "@fmt"),
    parser="dune_fmt",
    # A folder of its own, since a Dune that is watching holds the lock on `_build`.
    flags=(*BUILD.flags, "--diff-command=diff -u", "--build-dir={cache}/dune-{check}"),
    dropped=words("--auto-promote"),
    sources=argv("*.ml *.mli dune"),
    configs=argv(".ocamlformat .ocamlformat-ignore .ocamlformat-enable"),
    outputs={},
    fix=argv("dune build @fmt --auto-promote"),
    install="opam install dune ocamlformat",
)

TOOLS = (FORMAT, TEST, BUILD)
