"""PHP's analysers, formatters and test runners."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

#: laravel/pao rewrites the reports for an agent, whatever format was asked for.
_ENV = {"PAO_DISABLE": "1"}

PHPSTAN = Tool(
    name="phpstan",
    kind=Kind.TYPECHECK,
    command=("phpstan", "analyse"),
    aliases=(("phpstan", "analyze"), ("phpstan",)),
    parser="phpstan",
    env=_ENV,
    flags=argv("--error-format=json --no-progress --no-interaction"),
    valued=words("-c --configuration -l --level -a --autoload-file --memory-limit --error-format"),
    switches=words("--ansi --no-ansi -v -vv -vvv --verbose --debug"),
    dropped=words(
        "--error-format --no-progress --no-interaction -b --generate-baseline --fix --pro --watch -q"
    ),
    sources=("*.php", "*.stub"),
    configs=("*.neon", "*.neon.dist"),
    needs_dependencies=True,
    install="composer require --dev phpstan/phpstan",
)

PSALM = Tool(
    name="psalm",
    kind=Kind.TYPECHECK,
    command=("psalm",),
    parser="checkstyle",
    env=_ENV,
    flags=argv("--output-format=checkstyle --no-progress"),
    red=frozenset({2}),
    valued=words("-c"),
    dropped=words(
        "--output-format --report --no-progress --shepherd --stats --alter --set-baseline --update-baseline"
    ),
    sources=("*.php", "*.phpstub"),
    configs=("psalm*.xml", "psalm*.xml.dist"),
    needs_dependencies=True,
    install="composer require --dev vimeo/psalm",
)

PHPCS = Tool(
    name="phpcs",
    kind=Kind.LINT,
    command=("phpcs",),
    parser="phpcs",
    env=_ENV,
    flags=argv("-q --no-cache --report-json={report}"),
    # From version 4, 3 says that some of its findings can be fixed and some cannot.
    red=frozenset({1, 2, 3}),
    valued=words("-d"),
    switches=words("-p -s -n -w -q -v --colors --no-colors"),
    dropped=words("--report --report-file --report-checkstyle --report-full --report-json --cache -a"),
    sources=argv("*.php *.inc *.module *.phtml *.js *.css"),
    configs=argv("phpcs.xml phpcs.xml.dist .phpcs.xml .phpcs.xml.dist ruleset.xml"),
    needs_dependencies=True,
    measured_rules=words("Generic.Files.LineLength.TooLong Generic.Files.LineLength.MaxExceeded"),
    fix=("phpcbf",),
    install="composer require --dev squizlabs/php_codesniffer",
    verified="3.7.1",
)

PHP_CS_FIXER = Tool(
    name="php-cs-fixer",
    kind=Kind.FORMAT,
    command=("php-cs-fixer", "fix"),
    aliases=(("php-cs-fixer", "check"),),
    parser="php_cs_fixer",
    env=_ENV,
    defaults=("--dry-run",),
    flags=argv("--diff --format=json --using-cache=no --no-interaction"),
    # 4 is for a file that does not parse, and 8 for one that it would change.
    red=frozenset({4, 8, 12}),
    valued=words("--config --rules --format --allow-risky --using-cache --path-mode --cache-file"),
    switches=words("-v -vv -vvv --verbose --ansi"),
    dropped=words("--diff --format --using-cache --stop-on-violation --no-interaction"),
    required=("--dry-run",),
    sources=("*.php",),
    configs=(".php-cs-fixer*.php", ".php_cs", ".php_cs.dist"),
    needs_dependencies=True,
    fix=("php-cs-fixer", "fix"),
    install="composer require --dev friendsofphp/php-cs-fixer",
)

PINT = Tool(
    name="pint",
    kind=Kind.FORMAT,
    command=("pint",),
    parser="php_cs_fixer",
    env=_ENV,
    defaults=("--test",),
    # It gives the diff only when verbose.
    flags=("-v", "--format=json"),
    valued=words("--config --preset --format"),
    switches=words("-p --parallel"),
    dropped=words("-v --format --dirty --diff --repair --bail"),
    required=("--test",),
    sources=("*.php",),
    configs=("pint.json",),
    needs_dependencies=True,
    fix=("pint",),
    install="composer require --dev laravel/pint",
)

PHPUNIT = Tool(
    name="phpunit",
    kind=Kind.TEST,
    command=("phpunit",),
    aliases=(("simple-phpunit",),),
    parser="phpunit",
    env=_ENV,
    flags=argv("--log-junit {report} --do-not-record-test-run-history --no-coverage"),
    flags_before={"13.3": argv("--log-junit {report} --do-not-cache-result --no-coverage")},
    # 255 is PHP's own, for a fatal error.
    red=frozenset({1, 2, 255}),
    valued=words(
        "-c --configuration --bootstrap --testsuite --group --exclude-group --filter -d --log-junit \
        --coverage-clover --coverage-html --coverage-xml --coverage-cobertura --coverage-php"
    ),
    switches=words("-v --verbose --colors"),
    dropped=words(
        "--log-junit --no-coverage --coverage --coverage-text --coverage-clover --coverage-html --coverage-xml \
        --coverage-cobertura --coverage-php --min --stop-on-failure --stop-on-error --stop-on-defect --bail \
        --testdox --update-snapshots"
    ),
    configs=("phpunit*.xml", "phpunit*.xml.dist"),
    needs_dependencies=True,
    install="composer require --dev phpunit/phpunit",
    verified="9.6.7",
)

PEST = replace(
    PHPUNIT,
    name="pest",
    command=("pest",),
    aliases=(),
    install="composer require --dev pestphp/pest",
    verified=None,
)

TOOLS = (PHPSTAN, PSALM, PHPCS, PHP_CS_FIXER, PINT, PHPUNIT, PEST)
