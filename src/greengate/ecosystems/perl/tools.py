"""prove, Perl::Critic and Perl::Tidy."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool

_SOURCES = argv("*.pm *.pl *.t *.psgi")

PROVE = Tool(
    name="prove",
    kind=Kind.TEST,
    command=("prove",),
    parser="prove",
    defaults=("-l", "t"),
    # Each test's line with its diagnostics beside it, one file at a time.
    flags=argv("--verbose --merge --jobs=1 --formatter=TAP::Formatter::File"),
    valued=words("-I -j --jobs --formatter --harness --state -a --archive -e --exec --ext"),
    switches=words("-l --lib -r --recurse -v -lr -rl -lv -vl -lvr -lrv -w -s"),
    dropped=words("-j --jobs --formatter --harness --state -a --archive -q -Q --timer -f --failures"),
    configs=(".proverc",),
    needs_dependencies=True,
    verified="3.44",
)

PERLCRITIC = Tool(
    name="perlcritic",
    kind=Kind.LINT,
    command=("perlcritic",),
    parser="perlcritic",
    defaults=("{files}",),
    flags=("--nocolor", r"--verbose=%f:%l:%c:%p:%m\n"),
    red=frozenset({2, 3}),
    valued=words("-p --profile --severity --theme --verbose --include --exclude"),
    switches=words("--quiet -q --gentle --stern --harsh --cruel --brutal -1 -2 -3 -4 -5"),
    dropped=words("--verbose --count -C --statistics --statistics-only"),
    sources=_SOURCES,
    configs=argv(".perlcriticrc perlcriticrc"),
    file_flags=(),
    measured_rules=words("Subroutines::ProhibitExcessComplexity Modules::ProhibitExcessMainComplexity"),
    install="cpan Perl::Critic",
    verified="1.148",
)

PERLTIDY = Tool(
    name="perltidy",
    kind=Kind.FORMAT,
    command=("perltidy",),
    parser="perltidy",
    defaults=("--assert-tidy", "{files}"),
    # It always writes the tidy text somewhere, and a profile may ask for it in place.
    flags=argv("-nb -nst -se -opath={scratch}/"),
    red=frozenset({2}),
    dropped=words("-b -bext --backup-and-modify-in-place -st -se"),
    required=("--assert-tidy",),
    sources=_SOURCES,
    configs=argv(".perltidyrc perltidyrc"),
    file_flags=(),
    reformat=argv("perltidy -nb -st -se"),
    fix=argv("perltidy -nst -b -bext=/"),
    install="cpan Perl::Tidy",
    verified="20220613",
)

TOOLS = (PERLCRITIC, PERLTIDY, PROVE)
