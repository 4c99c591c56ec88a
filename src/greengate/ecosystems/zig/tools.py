"""Zig's formatter and build steps."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

FORMAT = Tool(
    name="zig-fmt",
    kind=Kind.FORMAT,
    command=("zig", "fmt"),
    parser="zig_fmt",
    defaults=("--check", "{files}"),
    valued=words("--exclude --color"),
    switches=words("--ast-check"),
    required=("--check",),
    sources=("*.zig",),
    version=("version",),
    file_flags=(),
    reformat=argv("zig fmt --stdin"),
    fix=("zig", "fmt"),
    install="see https://ziglang.org/download/",
    verified="0.17.1",
)

BUILD = Tool(
    name="zig-build",
    kind=Kind.BUILD,
    command=("zig", "build"),
    parser="build",
    flags=argv("--color off --prefix {cache}/zig-out-{check}"),
    version=FORMAT.version,
    needs_dependencies=True,
    outputs={".zig-cache/": {"ZIG_LOCAL_CACHE_DIR": "{cache}/zig"}},
    install=FORMAT.install,
    verified="0.17.1",
)

TEST = replace(
    BUILD,
    name="zig-test",
    kind=Kind.TEST,
    command=("zig", "build", "test"),
    parser="zig_test",
    flags=(*BUILD.flags, "--summary", "all"),
)

TOOLS = (FORMAT, TEST, BUILD)
