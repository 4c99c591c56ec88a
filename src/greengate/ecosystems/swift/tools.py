"""The Swift package manager, SwiftLint and the two formatters."""

from __future__ import annotations

from greengate.model import Kind
from greengate.tools.entries import argv, words
from greengate.tools.tool import Tool
from greengate.values import replace

SWIFT_BUILD = Tool(
    name="swift-build",
    kind=Kind.BUILD,
    command=("swift", "build"),
    parser="build",
    flags=("--skip-update",),
    flags_with={"Package.resolved": ("--force-resolved-versions",)},
    # Dependencies then come only from the checkouts and the shared cache that are already there.
    env={"GIT_ALLOW_PROTOCOL": "file"},
    builds=True,
    valued=words(
        "-c --configuration --package-path --target --product -Xswiftc -Xcc -Xlinker --filter --skip"
    ),
    configs=argv("Package.swift Package@*.swift .swift-version"),
    closed=False,
    outputs={".build/": {}},
    install="see https://www.swift.org/install/",
)

SWIFT_TEST = replace(
    SWIFT_BUILD,
    name="swift-test",
    kind=Kind.TEST,
    command=("swift", "test"),
    parser="swift_test",
    dropped=words("--parallel --skip-build"),
)

SWIFTLINT = Tool(
    name="swiftlint",
    kind=Kind.LINT,
    command=("swiftlint", "lint"),
    aliases=(("swiftlint",),),
    parser="swiftlint",
    flags=argv("--quiet --reporter checkstyle"),
    red=frozenset({2}),
    valued=words("--config --reporter --baseline --output"),
    switches=words("--strict --lenient --no-cache --force-exclude"),
    dropped=words("--fix --autocorrect autocorrect --format --reporter --quiet --output --write-baseline"),
    sources=("*.swift",),
    configs=(".swiftlint.yml", ".swiftlint.yaml"),
    version=("version",),
    measured_rules=words(
        "line_length file_length function_body_length type_body_length cyclomatic_complexity"
    ),
    whole_file_rules=words("file_length"),
    fix=argv("swiftlint lint --fix"),
    install="brew install swiftlint",
)

SWIFTFORMAT = Tool(
    name="swiftformat",
    kind=Kind.FORMAT,
    command=("swiftformat",),
    defaults=("--lint", "."),
    valued=words("--config --swiftversion --swift-version --exclude --reporter"),
    dropped=words("--reporter --lenient --quiet --verbose"),
    required=("--lint",),
    sources=("*.swift",),
    configs=(".swiftformat", ".swift-version"),
    fix=("swiftformat",),
    install="brew install swiftformat",
)

SWIFT_FORMAT = Tool(
    name="swift-format",
    kind=Kind.FORMAT,
    command=("swift", "format", "lint"),
    aliases=(("swift-format", "lint"),),
    defaults=("--strict", "--recursive", "."),
    valued=words("--configuration"),
    switches=words("-r --recursive -p --parallel --ignore-unparsable-files"),
    dropped=words("-s"),
    required=("--strict",),
    sources=("*.swift",),
    configs=(".swift-format",),
    fix=argv("swift format --in-place"),
    install=SWIFT_BUILD.install,
)

TOOLS = (SWIFT_BUILD, SWIFT_TEST, SWIFTLINT, SWIFTFORMAT, SWIFT_FORMAT)
