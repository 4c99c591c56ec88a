"""Gleam's own commands."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

CHECK = Tool(
    name="gleam-check",
    kind=Kind.TYPECHECK,
    command=("gleam", "check"),
    parser="gleam",
    valued=words("-t --target"),
    sources=("*.gleam",),
    needs_dependencies=True,
    outputs={"build/": {}, "manifest.toml": {}},
    install="see https://gleam.run/getting-started/installing/",
    verified="1.14.0",
)

FORMAT = Tool(
    name="gleam-format",
    kind=Kind.FORMAT,
    command=("gleam", "format"),
    parser="gleam_format",
    defaults=("--check", "."),
    required=("--check",),
    sources=CHECK.sources,
    file_flags=(),
    reformat=argv("gleam format --stdin"),
    fix=("gleam", "format"),
    install=CHECK.install,
    verified="1.14.0",
)

TEST = replace(
    CHECK,
    name="gleam-test",
    kind=Kind.TEST,
    command=("gleam", "test"),
    parser="gleeunit",
    valued=words("-t --target --runtime"),
    sources=(),
    verified=None,
)

TOOLS = (CHECK, FORMAT, TEST)
