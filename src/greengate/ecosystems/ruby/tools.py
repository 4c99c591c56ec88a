"""RuboCop, Standard, Sorbet, RSpec, and the tests that Rake and Rails run."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

_ENV = {"BUNDLE_AUTO_INSTALL": "false", "DISABLE_SPRING": "1"}
_SOURCES = argv(
    "*.rb *.rake *.gemspec *.ru *.jbuilder *.thor *.podspec Gemfile Rakefile Guardfile Appraisals Fastfile"
)

RUBOCOP = Tool(
    name="rubocop",
    kind=Kind.LINT,
    command=("rubocop",),
    parser="rubocop",
    flags=argv("--format json --out {report}"),
    env=_ENV,
    valued=words(
        "-c --config -f --format -o --out -r --require --plugin --only --except --fail-level -C --cache"
    ),
    switches=words(
        "-P --parallel -D --display-cop-names -E -S --force-exclusion --color --no-color -l --lint"
    ),
    dropped=words(
        "-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-correct-all --safe-auto-correct \
        --fix-layout --fix --fix-unsafely --auto-gen-config --regenerate-todo --generate-todo \
        --disable-uncorrectable -f --format -o --out -F --fail-fast --server"
    ),
    sources=_SOURCES,
    configs=argv(".rubocop .rubocop*.yml rubocop*.yml .ruby-version schema.rb"),
    needs_dependencies=True,
    file_flags=("--force-exclusion",),
    measured_rules=words(
        "Layout/LineLength Metrics/AbcSize Metrics/BlockLength Metrics/ClassLength Metrics/MethodLength \
        Metrics/CyclomaticComplexity Metrics/ModuleLength Metrics/ParameterLists Metrics/PerceivedComplexity \
        RSpec/ExampleLength RSpec/MultipleExpectations RSpec/MultipleMemoizedHelpers"
    ),
    whole_file_rules=words("Style/FrozenStringLiteralComment Naming/FileName"),
    fix=("rubocop", "-a"),
    install="gem install rubocop",
    verified="1.39.0",
)

STANDARD = replace(
    RUBOCOP,
    name="standardrb",
    command=("standardrb",),
    flags=("--no-fix", *RUBOCOP.flags),
    configs=argv(".standard.yml .standard_todo.yml .ruby-version"),
    fix=("standardrb", "--fix"),
    install="gem install standard",
    verified=None,
)

SORBET = Tool(
    name="sorbet",
    kind=Kind.TYPECHECK,
    command=("srb", "tc"),
    aliases=(("srb", "typecheck"),),
    parser="sorbet",
    env=_ENV,
    red=frozenset({1, 100}),
    dropped=words("-a --autocorrect --lsp -q --quiet"),
    sources=("*.rb", "*.rbi"),
    configs=("config",),
    needs_dependencies=True,
)

RSPEC = Tool(
    name="rspec",
    kind=Kind.TEST,
    command=("rspec",),
    parser="rspec",
    flags=argv("--format json --out {report} --no-fail-fast --no-drb"),
    env=_ENV,
    valued=words(
        "-f --format -o --out -r --require -I -t --tag -P --pattern --exclude-pattern --order --seed -O"
    ),
    switches=words("--color --force-color --no-color -b --backtrace -w --warnings"),
    dropped=words("-f --format -o --out --fail-fast --only-failures -n --next-failure --bisect --dry-run"),
    configs=(".rspec",),
    needs_dependencies=True,
    install="gem install rspec",
    verified="3.12.0",
)

RAKE_TEST = Tool(
    name="rake-test",
    kind=Kind.TEST,
    command=("rake", "test"),
    parser="minitest",
    env=_ENV,
    configs=("[Rr]akefile", "[Rr]akefile.rb"),
    needs_dependencies=True,
    install="gem install rake",
    verified="13.0.6",
)

RAILS_TEST = replace(
    RAKE_TEST,
    name="rails-test",
    command=("rails", "test"),
    dropped=words("-f --fail-fast"),
    install=None,
    verified="6.1.7",
)

TOOLS = (RUBOCOP, STANDARD, SORBET, RSPEC, RAKE_TEST, RAILS_TEST)
