"""Luacheck, Selene, StyLua and Busted."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool

LUACHECK = Tool(
    name="luacheck",
    kind=Kind.LINT,
    command=("luacheck",),
    parser="luacheck",
    defaults=(".",),
    # The last takes no value, so that it ends a list such as `--globals a b`.
    flags=argv("--formatter=plain --no-cache --no-color --codes"),
    red=frozenset({1, 2}),
    valued=words("--config --std --formatter --max-line-length -j --jobs"),
    switches=words("-q -qq -g -u -a --no-unused-args --no-max-line-length --ranges"),
    dropped=words("--formatter --cache --codes --no-color --ranges"),
    sources=("*.lua",),
    configs=(".luacheckrc",),
    file_flags=(),
    measured_rules=words("W631 W561"),
    install="luarocks install luacheck",
    verified="1.1.0",
)

SELENE = Tool(
    name="selene",
    kind=Kind.LINT,
    command=("selene",),
    parser="selene",
    defaults=(".",),
    flags=("--display-style=quiet", "--no-summary"),
    valued=words("--config --display-style --color --pattern --num-threads"),
    switches=words("--allow-warnings"),
    dropped=words("--display-style -q --quiet -n --no-summary"),
    sources=("*.lua", "*.luau"),
    # A standard library is a file of any name.
    configs=argv("*.toml *.yml"),
    install="cargo install selene",
    verified="0.29.0",
)

STYLUA = Tool(
    name="stylua",
    kind=Kind.FORMAT,
    command=("stylua",),
    parser="stylua",
    defaults=("--check", "."),
    flags=("--output-format=json",),
    red=frozenset({1, 2}),
    valued=words("-f --config-path -g --glob --color --output-format --syntax"),
    switches=words("-s --search-parent-directories --respect-ignores --verify -a --allow-hidden"),
    dropped=words("--output-format -c"),
    required=("--check",),
    sources=SELENE.sources,
    configs=argv("stylua.toml .stylua.toml .styluaignore"),
    file_flags=("--respect-ignores",),
    fix=("stylua",),
    install="cargo install stylua",
    verified="2.5.2",
)

BUSTED = Tool(
    name="busted",
    kind=Kind.TEST,
    command=("busted",),
    parser="busted",
    flags=argv("--output=TAP --keep-going --no-coverage"),
    valued=words(
        "-o --output -Xoutput --Xoutput -p --pattern -r --run -m --lpath --lua --helper --exclude-tags"
    ),
    switches=words("-v --verbose"),
    dropped=words("-o --output -Xoutput --Xoutput -c --coverage --no-keep-going"),
    configs=(".busted",),
    install="luarocks install busted",
    verified="2.1.1",
)

TOOLS = (LUACHECK, SELENE, STYLUA, BUSTED)
