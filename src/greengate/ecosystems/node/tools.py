"""The type checkers, linters, formatters and test runners of JavaScript and TypeScript."""

from __future__ import annotations

import os

from greengate.model import Kind
from greengate.tools.entries import argv, instrumenting, narrowing, words
from greengate.tools.tool import Argv, Tool
from greengate.values import replace

_SCRIPTS = argv("*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts")
_COMPONENTS = ("*.vue", "*.svelte", "*.astro")
_MANIFESTS = argv("package.json tsconfig*.json jsconfig*.json")
_VITEST_REPORTER = os.path.join(os.path.dirname(__file__), "vitest_reporter.mjs")


def _dotted_coverage(words: Argv) -> Argv:
    """Some releases of vitest refuse a plain `--coverage` beside a dotted one."""
    return tuple("--coverage.enabled" if word == "--coverage" else word for word in words)


TSC = Tool(
    name="tsc",
    kind=Kind.TYPECHECK,
    command=("tsc",),
    parser="tsc",
    defaults=("--noEmit",),
    # An incremental or composite project writes its build information even with `--noEmit`.
    flags=argv("--pretty false --incremental --tsBuildInfoFile {cache}/{check}.tsbuildinfo"),
    red=frozenset({1, 2}),
    valued=words(
        "-p --project -t --target -m --module --moduleResolution --lib --jsx --types --outDir --rootDir \
        --declarationDir --tsBuildInfoFile"
    ),
    switches=words("-b --build --noEmit --strict --skipLibCheck --force"),
    dropped=words(
        "-w --watch --preserveWatchOutput --clean --stopBuildOnErrors -v --verbose --emitDeclarationOnly"
    ),
    required=("--noEmit",),
    sources=(*_SCRIPTS, "*.json"),
    configs=_MANIFESTS,
    needs_dependencies=True,
    rewords=True,
    minimum="4.0.2",
    verified="7.1.2",
)

VUE_TSC = replace(
    TSC,
    name="vue-tsc",
    command=("vue-tsc",),
    # `--incremental` can crash it. An older TypeScript takes the file only in a project that writes one.
    flags=argv("--pretty false --tsBuildInfoFile {cache}/{check}.tsbuildinfo"),
    flags_before={"TypeScript 5.6": argv("--pretty false")},
    sources=(*TSC.sources, "*.vue"),
    minimum=None,
    verified="3.4.4",
)

SVELTE_CHECK = Tool(
    name="svelte-check",
    kind=Kind.TYPECHECK,
    command=("svelte-check",),
    parser="svelte_check",
    flags=("--output", "machine-verbose"),
    valued=words(
        "--workspace --output --tsconfig --ignore --compiler-warnings --diagnostic-sources --threshold"
    ),
    switches=words("--no-tsconfig --fail-on-warnings"),
    dropped=words("--watch --preserveWatchOutput --output --incremental"),
    sources=(*TSC.sources, "*.svelte"),
    configs=(*_MANIFESTS, "svelte.config.*", "vite.config.*"),
    needs_dependencies=True,
    rewords=True,
    verified="4.8.2",
)

ESLINT = Tool(
    name="eslint",
    kind=Kind.LINT,
    command=("eslint",),
    parser="eslint",
    defaults=(".",),
    flags=("--format=json", "--output-file={report}"),
    valued=words(
        "-c --config --ext -f --format -o --output-file --max-warnings --ignore-pattern --ignore-path --rule \
        --plugin --parser --parser-options --global --env --rulesdir --cache-location --cache-strategy \
        --fix-type --concurrency --flag --suppress-rule --suppressions-location \
        --report-unused-disable-directives-severity --resolve-plugins-relative-to"
    ),
    switches=words(
        "--quiet --no-ignore --no-eslintrc --no-config-lookup --no-inline-config --no-warn-ignored --color \
        --no-color --report-unused-disable-directives --no-error-on-unmatched-pattern"
    ),
    # Its cache is a file in the project, and serves stale results for rules that read other files.
    dropped=words(
        "--fix --fix-dry-run --fix-type -f --format -o --output-file --cache --cache-location \
        --cache-strategy --suppress-all --suppress-rule --prune-suppressions --init --inspect-config"
    ),
    sources=(*_SCRIPTS, *_COMPONENTS),
    configs=(*_MANIFESTS, *argv("eslint.config.* .eslintrc* .eslintignore eslint-suppressions.json")),
    closed=False,
    needs_dependencies=True,
    file_flags=("--no-warn-ignored",),
    takes_globs=True,
    affected=narrowing("node", "eslint_affected"),
    whole_file_rules=words("max-lines max-classes-per-file eol-last unicorn/filename-case"),
    measured_rules=words(
        "complexity max-len max-lines max-lines-per-function max-depth max-params max-statements \
        max-nested-callbacks max-classes-per-file @stylistic/max-len sonarjs/cognitive-complexity"
    ),
    fix=("eslint", "--fix"),
    minimum="8.0.0",
    verified="10.17.0",
)

XO = Tool(
    name="xo",
    kind=Kind.LINT,
    command=("xo",),
    parser="xo",
    flags=("--reporter=json",),
    # It cannot be told to do without ESLint's cache, which is stale for the rules that read types.
    env={"CACHE_DIR": "{scratch}"},
    # There it writes a tsconfig for the files that the project's own leaves out.
    expects=("node_modules/.cache/xo-linter",),
    valued=words(
        "--reporter --config --ignore --cwd --max-warnings --suppressions-location --print-config \
        --stdin-filename"
    ),
    switches=words("--quiet --react --semicolon --no-semicolon --prettier"),
    dropped=words("--fix --fix-dry-run --reporter --open --print-config --stdin --stdin-filename"),
    sources=(*ESLINT.sources, *argv("*.html *.md *.json *.jsonc *.json5 *.css")),
    configs=(
        *_MANIFESTS,
        *argv("xo.config.* .xo-config* eslint-suppressions.json .gitignore .prettierrc* .editorconfig"),
    ),
    closed=False,
    needs_dependencies=True,
    outputs={"node_modules/": {}},
    file_flags=(),
    whole_file_rules=ESLINT.whole_file_rules,
    measured_rules=ESLINT.measured_rules,
    fix=("xo", "--fix"),
    verified="5.0.1",
)

BIOME = Tool(
    name="biome",
    kind=Kind.LINT,
    command=("biome", "check"),
    aliases=(("biome", "ci"),),
    parser="biome",
    defaults=(".",),
    flags=("--reporter=github", "--max-diagnostics=65535", "--colors=off"),
    valued=words(
        "--config-path --reporter --reporter-file --max-diagnostics --diagnostic-level --colors --since \
        --only --skip --log-level --log-kind --reason --threads"
    ),
    switches=words("--error-on-warnings --no-errors-on-unmatched --verbose --skip-parse-errors"),
    dropped=words(
        "--write --fix --unsafe --apply --apply-unsafe --suppress --reason --watch --reporter \
        --reporter-file --max-diagnostics --colors --staged --changed --since --use-server"
    ),
    sources=(*_SCRIPTS, *_COMPONENTS, *argv("*.json *.jsonc *.css *.graphql *.gql *.html *.grit")),
    configs=(*_MANIFESTS, *argv("biome.json biome.jsonc .biome.json .biome.jsonc .editorconfig .gitignore")),
    file_flags=("--no-errors-on-unmatched",),
    whole_file_rules=words("assist/source/organizeImports organizeImports"),
    measured_rules=words("lint/complexity/noExcessiveCognitiveComplexity"),
    reformat=argv("biome format --stdin-file-path {file}"),
    fix=argv("biome check --write --no-errors-on-unmatched"),
    minimum="1.8.0",
    verified="2.6.11",
)

BIOME_LINT = replace(
    BIOME,
    name="biome-lint",
    command=("biome", "lint"),
    aliases=(),
    reformat=None,
    fix=argv("biome lint --write --no-errors-on-unmatched"),
)

BIOME_FORMAT = replace(
    BIOME,
    name="biome-format",
    kind=Kind.FORMAT,
    command=("biome", "format"),
    aliases=(),
    fix=argv("biome format --write --no-errors-on-unmatched"),
)

OXLINT = Tool(
    name="oxlint",
    kind=Kind.LINT,
    command=("oxlint",),
    parser="oxlint",
    flags=("--format=json",),
    valued=words(
        "-c --config --tsconfig -A --allow -W --warn -D --deny -f --format --max-warnings --ignore-path \
        --ignore-pattern --threads"
    ),
    switches=words("--quiet --deny-warnings --no-ignore --type-aware --type-check --import-plugin"),
    dropped=words("--fix --fix-suggestions --fix-dangerously -f --format --silent --init"),
    sources=(*_SCRIPTS, *_COMPONENTS),
    configs=(*_MANIFESTS, *argv(".oxlintrc* oxlint.config.* .eslintignore .gitignore")),
    fix=("oxlint", "--fix"),
    verified="1.99.0",
)

STYLELINT = Tool(
    name="stylelint",
    kind=Kind.LINT,
    command=("stylelint",),
    parser="stylelint",
    defaults=("**/*.css",),
    flags=("--formatter=json", "--output-file={report}"),
    red=frozenset({2}),
    valued=words(
        "-c --config --config-basedir -i --ignore-path --ip --ignore-pattern -f --formatter -o --output-file \
        --custom-formatter --custom-syntax --mw --max-warnings --cache-location --cache-strategy"
    ),
    switches=words("-q --quiet --aei --allow-empty-input --rd --report-needless-disables --color"),
    dropped=words(
        "--fix -f --formatter --custom-formatter -o --output-file --cache --cache-location --cache-strategy"
    ),
    sources=(*_COMPONENTS, *argv("*.css *.scss *.sass *.less *.pcss")),
    configs=argv("package.json .stylelintrc* stylelint.config.* .stylelintignore"),
    closed=False,
    file_flags=("--allow-empty-input",),
    fix=argv("stylelint --fix --allow-empty-input"),
    verified="18.2.0",
)

PRETTIER = Tool(
    name="prettier",
    kind=Kind.FORMAT,
    command=("prettier",),
    parser="prettier",
    defaults=("--check", "."),
    red=frozenset({1, 2}),
    valued=words(
        "--config --ignore-path --plugin --parser --log-level --loglevel --cache-location --cache-strategy \
        --config-precedence --print-width --tab-width --trailing-comma --end-of-line --prose-wrap"
    ),
    switches=words(
        "--check -u --ignore-unknown --no-config --no-editorconfig --no-error-on-unmatched-pattern \
        --single-quote --no-semi --use-tabs --experimental-cli"
    ),
    dropped=words(
        "-w --write -c -l --list-different --log-level --loglevel --cache --cache-location --cache-strategy"
    ),
    required=("--check",),
    sources=(
        *_SCRIPTS,
        *_COMPONENTS,
        *argv("*.json *.json5 *.jsonc *.css *.scss *.less *.html *.md *.mdx *.yaml *.yml *.graphql *.hbs"),
    ),
    configs=argv("package.json .prettierrc* prettier.config.* .prettierignore .editorconfig .gitignore"),
    closed=False,
    file_flags=("--ignore-unknown",),
    takes_globs=True,
    reformat=("prettier", "--stdin-filepath", "{file}"),
    fix=argv("prettier --write --ignore-unknown"),
    minimum="2.1.0",
    verified="3.10.3",
)

VITEST = Tool(
    name="vitest",
    kind=Kind.TEST,
    command=("vitest",),
    aliases=(("vitest", "run"), ("vitest", "watch"), ("vitest", "dev")),
    parser="vitest",
    defaults=("--run",),
    flags=(
        *("--reporter=default", "--reporter=json", f"--reporter={_VITEST_REPORTER}", "--bail=0"),
        *("--outputFile.json={report}/results.json", "--coverage.reportsDirectory={report}/coverage"),
    ),
    arrange=_dotted_coverage,
    valued=words(
        "-c --config -r --root --dir --project --reporter --outputFile --environment --pool --mode --bail -t \
        --testNamePattern --exclude --shard --retry --testTimeout --maxWorkers"
    ),
    switches=words("--run --coverage --globals --passWithNoTests --typecheck --no-color --dom"),
    dropped=words("-w --watch --ui --open -u --update --reporter --outputFile --bail --changed --standalone"),
    required=("--run",),
    configs=(*_MANIFESTS, *argv("vitest.config.* vitest.workspace.* vite.config.*")),
    closed=False,
    needs_dependencies=True,
    # Its cache.
    outputs={"node_modules/": {}},
    related=narrowing("node", "vitest_related"),
    select=narrowing("node", "vitest_select"),
    instrument=instrumenting("node", "vitest"),
    splits=True,
    measured_rules=words("coverage"),
    minimum="1.6.0",
    verified="5.1.2",
)

JEST = Tool(
    name="jest",
    kind=Kind.TEST,
    command=("jest",),
    parser="jest",
    flags=argv(
        "--json --outputFile={report}/results.json --coverageDirectory={report}/coverage \
        --testLocationInResults --ci --bail=0 --watchAll=false"
    ),
    valued=words(
        "-c --config --rootDir --env -t --testNamePattern -w --maxWorkers --outputFile --reporters --shard \
        --testTimeout --coverageDirectory --changedSince"
    ),
    switches=words(
        "-i --runInBand --coverage --no-coverage --passWithNoTests --verbose --silent --forceExit \
        --detectOpenHandles --no-cache --colors"
    ),
    dropped=words(
        "--watch --watchAll -u --updateSnapshot -b --bail --json --outputFile --reporters --ci -o \
        --onlyChanged -f --onlyFailures --changedSince --coverageDirectory --lastCommit --notify"
    ),
    configs=(*_MANIFESTS, *argv("jest.config.* babel.config.* .babelrc*")),
    closed=False,
    needs_dependencies=True,
    related=narrowing("node", "jest_related"),
    select=narrowing("node", "jest_select"),
    instrument=instrumenting("node", "jest"),
    splits=True,
    measured_rules=words("coverage"),
    minimum="27.0.0",
    verified="30.5.2",
)

MOCHA = Tool(
    name="mocha",
    kind=Kind.TEST,
    command=("mocha",),
    aliases=(("_mocha",),),
    parser="mocha",
    flags=argv("--reporter=json --reporter-option=output={report} --no-bail --no-watch"),
    # It exits with the number of failures.
    red=frozenset(range(1, 256)),
    valued=words(
        "-r --require -R --reporter -O --reporter-option --reporter-options -t --timeout -u --ui -g --grep \
        -f --fgrep --config --extension --file --ignore --exclude --spec -s --slow -j --jobs --retries \
        --loader --import -n --node-option --watch-files"
    ),
    switches=words("--recursive --exit --check-leaks -p --parallel --forbid-only -c --colors --full-trace"),
    dropped=words("-w --watch --watch-files -b --bail -R --reporter -O --reporter-option --reporter-options"),
    configs=(*_MANIFESTS, ".mocharc*"),
    closed=False,
    needs_dependencies=True,
    verified="12.0.3",
)

AVA = Tool(
    name="ava",
    kind=Kind.TEST,
    command=("ava",),
    parser="ava",
    flags=("--tap", "--no-fail-fast"),
    # Outside CI it writes the snapshots that are lacking.
    env={"AVA_FORCE_CI": "ci"},
    valued=words("--config -c --concurrency -m --match --node-arguments -T --timeout"),
    switches=words("-s --serial --no-worker-threads --color --no-color"),
    dropped=words("-w --watch -u --update-snapshots -t --tap -v --verbose --fail-fast"),
    configs=(*_MANIFESTS, "ava.config.*"),
    closed=False,
    needs_dependencies=True,
    # Its cache.
    outputs={"node_modules/": {}},
    verified="8.6.0",
)

NODE_TEST = Tool(
    name="node-test",
    kind=Kind.TEST,
    command=("node", "--test"),
    parser="node_test",
    flags=("--test-reporter=tap",),
    valued=words(
        "-r --require --import --loader --test-reporter --test-reporter-destination --test-name-pattern \
        --test-skip-pattern --test-concurrency --test-timeout --env-file -C --conditions"
    ),
    switches=words(
        "--experimental-strip-types --experimental-test-coverage --enable-source-maps --no-warnings \
        --test-force-exit --experimental-test-module-mocks"
    ),
    dropped=words("--watch --test-reporter --test-reporter-destination --test-update-snapshots"),
    configs=_MANIFESTS,
    closed=False,
    needs_dependencies=True,
    select=narrowing("node", "node_test_select"),
    instrument=instrumenting("node", "node_test"),
    measured_rules=words("coverage"),
    verified="26.10.0",
)

TOOLS = (
    *(TSC, VUE_TSC, SVELTE_CHECK),
    *(ESLINT, XO, BIOME, BIOME_LINT, BIOME_FORMAT, OXLINT, STYLELINT, PRETTIER),
    *(VITEST, JEST, MOCHA, AVA, NODE_TEST),
)
