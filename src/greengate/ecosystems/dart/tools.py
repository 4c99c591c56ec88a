"""The commands of Dart and of Flutter."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

_ENV = {"DASH__SUPPRESS_ANALYTICS": "true", "FLUTTER_SUPPRESS_ANALYTICS": "true"}
_FLUTTER = ("--no-pub", "--no-version-check")

ANALYZE = Tool(
    name="dart-analyze",
    kind=Kind.TYPECHECK,
    command=("dart", "analyze"),
    parser="dart_analyze",
    flags=("--format=machine",),
    env=_ENV,
    red=frozenset({1, 2, 3}),
    valued=words("--format"),
    switches=words("--fatal-infos --fatal-warnings --no-fatal-warnings"),
    dropped=words("--format"),
    sources=("*.dart",),
    configs=("analysis_options*.yaml",),
    needs_dependencies=True,
    fix=argv("dart fix --apply"),
    install="see https://dart.dev/get-dart",
)

FLUTTER_ANALYZE = replace(
    ANALYZE,
    name="flutter-analyze",
    command=("flutter", "analyze"),
    flags=_FLUTTER,
    red=frozenset({1}),
    valued=words("--write"),
    switches=ANALYZE.switches | {"--no-fatal-infos"},
    dropped=words("--pub --no-pub --write --watch"),
    fix=None,
    install="see https://docs.flutter.dev/install",
)

FORMAT = Tool(
    name="dart-format",
    kind=Kind.FORMAT,
    command=("dart", "format"),
    parser="dart_format",
    defaults=("--output=none", "--set-exit-if-changed", "{files}"),
    flags=("--show=changed",),
    env=_ENV,
    red=frozenset({1, 65}),
    valued=words("-o --output -l --line-length --page-width --show --summary --language-version"),
    dropped=words("-o --output --show --fix"),
    # With the second alone, it still rewrites the files.
    required=("--output=none", "--set-exit-if-changed"),
    sources=ANALYZE.sources,
    configs=ANALYZE.configs,
    # Its style goes by the language's version, which it learns from what `pub get` wrote.
    needs_dependencies=True,
    file_flags=(),
    reformat=argv("dart format --stdin-name {file}"),
    fix=("dart", "format"),
    install=ANALYZE.install,
    verified="3.12.1",
)

TEST = Tool(
    name="dart-test",
    kind=Kind.TEST,
    command=("dart", "test"),
    aliases=(("dart", "run", "test"),),
    parser="dart_test",
    flags=("--reporter=json",),
    env=_ENV,
    valued=words(
        "-r --reporter --file-reporter -p --platform -c --compiler -P --preset -t --tags -x --exclude-tags \
        -j --concurrency --timeout --coverage --coverage-path --test-randomize-ordering-seed -n --name -N \
        --plain-name --total-shards --shard-index"
    ),
    dropped=words(
        "-r --reporter --file-reporter --coverage --coverage-path --fail-fast --total-shards --shard-index"
    ),
    configs=("dart_test.yaml",),
    needs_dependencies=True,
    outputs={".dart_tool/": {}},
    install=ANALYZE.install,
)

FLUTTER_TEST = replace(
    TEST,
    name="flutter-test",
    command=("flutter", "test"),
    aliases=(),
    flags=(*_FLUTTER, "--reporter=json"),
    valued=TEST.valued - {"--coverage"} | {"--dart-define"},
    dropped=TEST.dropped | words("--update-goldens --machine --pub --no-pub --merge-coverage"),
    outputs={**TEST.outputs, "build/": {}},
    install=FLUTTER_ANALYZE.install,
)

TOOLS = (ANALYZE, FLUTTER_ANALYZE, FORMAT, TEST, FLUTTER_TEST)
