"""ShellCheck, shfmt and Bats."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool

SHELLCHECK = Tool(
    name="shellcheck",
    kind=Kind.LINT,
    command=("shellcheck",),
    parser="shellcheck",
    defaults=("{files}",),
    flags=("--format=json1",),
    valued=words(
        "-e --exclude -i --include -f --format -o --enable -P --source-path -s --shell -S --severity --rcfile"
    ),
    switches=words("-x --external-sources -a --check-sourced --norc"),
    dropped=words("-f --format -C -Calways -Cauto -Cnever --color"),
    sources=argv("*.sh *.bash *.ksh"),
    configs=(".shellcheckrc", "shellcheckrc"),
    # A script may source a file of any name.
    closed=False,
    install="see https://github.com/koalaman/shellcheck#installing",
    verified="0.9.0",
)

SHFMT = Tool(
    name="shfmt",
    kind=Kind.FORMAT,
    command=("shfmt",),
    parser="shfmt",
    defaults=("-d", "{files}"),
    valued=words("-i --indent -ln --language-dialect"),
    switches=words(
        "-s --simplify -bn -ci -sr -kp -fn -p --posix --binary-next-line --case-indent --space-redirects"
    ),
    dropped=words("-w --write -l --list --diff"),
    required=("-d",),
    sources=argv("*.sh *.bash *.bats"),
    file_flags=(),
    fix=("shfmt", "-w"),
    install="see https://github.com/mvdan/sh#shfmt",
    verified="3.6.0",
)

BATS = Tool(
    name="bats",
    kind=Kind.TEST,
    command=("bats",),
    parser="bats",
    defaults=("test",),
    flags=("--tap",),
    valued=words("-F --formatter --report-formatter -o --output -j --jobs -f --filter --filter-tags"),
    switches=words("-r --recursive --print-output-on-failure"),
    dropped=words("-F --formatter --report-formatter -o --output -p --pretty -t --tap -T --timing --abort"),
    install="see https://bats-core.readthedocs.io/en/stable/installation.html",
    verified="1.8.2",
)

TOOLS = (SHELLCHECK, SHFMT, BATS)
