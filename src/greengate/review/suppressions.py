"""`suppression`: a comment or an annotation that silences a checker."""

from __future__ import annotations

from collections.abc import Iterator

from greengate.model import Finding, Kind
from greengate.review.diff import Diff
from greengate.review.hiding import FORMAT, LINT, TESTS, TYPES, WARNINGS, effect
from greengate.review.markers import Hit, Marker, Within, added_markers

#: The rules that a marker names: to the end of its comment, in brackets, or after a colon.
_REST = r"(?![\w-])(?=(?P<codes>[^*#\n]{0,300}))"
_BRACKETS = r"\b(?=\s?[\[(](?P<codes>[^\])\n]{0,300})|)"
_AFTER_COLON = r"\b(?=:\s?(?P<codes>[\w-]++(?:,\s?[\w-]++|\s[A-Z]++\d++)*+)|)"


def _comment(languages: str, pattern: str, hides: frozenset[Kind] = LINT) -> Marker:
    return Marker(languages, pattern, Within.COMMENT, hides)


def _code(languages: str, pattern: str, hides: frozenset[Kind] = WARNINGS) -> Marker:
    return Marker(languages, pattern, Within.CODE, hides)


def _is_no_type_test(hit: Hit) -> bool:
    """In a test of types, an expected error is the assertion."""
    return hit.name != "@ts-expect-error" or not any(part in hit.file.path for part in ("test-d", ".tst."))


MARKERS = (
    _comment("python", rf"(?:type|pyright|ty|pyrefly):\s?ignore{_BRACKETS}", TYPES),
    _comment("python", r"mypy:\s?(?:ignore-errors|disable-error-code|allow-[a-z-]++)", TYPES),
    _comment("python", r"pyright:\s?(?:basic|report\w++\s?=\s?(?:false|none))|pyre-(?:ignore|fixme)", TYPES),
    _comment("python", rf"(?:(?:ruff|flake8):\s?)?(?i:noqa){_AFTER_COLON}"),
    _comment("python", rf"(?:pylint:\s?(?:disable(?:-next)?|skip-file)|ruff:\s?(?:disable|ignore)){_REST}"),
    _comment("python", r"nosec\b|buildifier: disable"),
    _comment(
        "python", r"fmt:\s?(?:off|skip)\b|isort:\s?(?:skip(?:_file)?|off)\b|yapf: disable", FORMAT | LINT
    ),
    _code("python", r"@(?:typing\.)?no_type_check\b", TYPES),
    Marker("typescript", r"@ts-(?:ignore|expect-error)\b", Within.COMMENT, TYPES, _is_no_type_test),
    _comment("typescript", r"@ts-nocheck\b|\$Flow(?:FixMe|Ignore)\b|@vue-(?:ignore|expect-error)\b", TYPES),
    _comment("typescript scss", rf"(?:es|ox|style)lint-disable(?:-next-line|-line)?{_REST}"),
    _comment("typescript", r"eslint [\w@/-]++:\s?[\"']?(?:off|0)\b|tslint:disable[\w-]*+"),
    _comment(
        "typescript scss", r"(?:biome|deno-lint|svelte)-ignore(?:-all|-start|-file)?(?![\w-]| format\b)"
    ),
    _comment("typescript scss", r"biome-ignore(?:-all|-start)? format\b", FORMAT | LINT),
    _comment("typescript scss yaml", r"(?:prettier|deno-fmt|oxfmt)-ignore(?:-file|-start)?(?![\w-])", FORMAT),
    _comment("go", rf"nolint{_AFTER_COLON}"),
    _comment("go", r"lint:(?:file-)?ignore\b|revive:disable[\w-]*+|nosec\b"),
    _code("rust", rf"#!?\[(?:cfg_attr\([^\n]{{1,120}}?, ?)?(?:allow|expect){_BRACKETS}"),
    _code("rust", r"#!?\[rustfmt::skip\b", FORMAT),
    _comment("ruby", rf"(?:rubocop|standard)\s?:\s?(?:disable|todo){_REST}"),
    _comment("ruby", r"steep:ignore\b|typed: ignore\b", TYPES),
    _code(
        "java kotlin groovy scala", rf"@(?:file:)?(?:Suppress(?:Warnings|Lint|FBWarnings)?|nowarn){_BRACKETS}"
    ),
    _comment(
        "java kotlin scala",
        r"NOPMD\b|NOSONAR\b|CHECKSTYLE[:.] ?OFF\b|ktlint-disable|scala(?:fix|style):o(?:ff|k)",
    ),
    _comment("java kotlin scala", r"spotless:off\b|@formatter:off\b|format: off\b", FORMAT),
    _code("csharp", rf"#\s?(?:pragma warning disable|nullable disable){_REST}"),
    _code("csharp fsharp", r"\[<?(?:assembly: ?)?[\w.]{0,60}SuppressMessage\b|#nowarn\b"),
    _code("vbnet", rf"#Disable Warning{_REST}"),
    _code("vbnet", r"<(?:Assembly: ?)?[\w.]{0,60}SuppressMessage\b"),
    _comment("csharp", r"ReSharper disable\b"),
    _comment("swift", rf"swiftlint:disable(?::\w++)?{_REST}"),
    _comment("swift", r"swiftformat:disable\b|swift-format-ignore\b", FORMAT | LINT),
    _comment(
        "php", r"@(?:phpstan-ignore(?:-next-line|-line)?|psalm-suppress|phan-suppress[\w-]*+)", TYPES | LINT
    ),
    _comment(
        "php", r"phpcs:(?:ignore(?:File)?|disable)\b|@codingStandardsIgnore(?!End)\w++|@SuppressWarnings\b"
    ),
    _comment("elixir", r"credo:disable-for-[\w-]++"),
    _code("elixir erlang", r"[@-]dialyzer\b(?=.{0,80}\bno_?\w)|[@-]compile\b(?=.{0,80}no_?warn)"),
    _comment("erlang", r"eqwalizer:(?:ignore|fixme)\b|elp:ignore\b", WARNINGS),
    _comment("dart", rf"ignore(?:_for_file)?:{_REST}", TYPES | LINT),
    _comment("cpp", rf"(?:NOLINT(?:NEXTLINE|BEGIN)?|cppcheck-suppress){_BRACKETS}"),
    _code(
        "cpp", rf"#\s*+pragma (?:(?:GCC|clang) diagnostic ignored|warning ?\( ?(?:disable|suppress)){_REST}"
    ),
    _comment("cpp zig", r"clang-format off\b|zig fmt: off\b", FORMAT),
    _comment("haskell", r"(?:HLINT ignore\b|ANN [^\n]{1,80}HLint: ignore)"),
    _comment("haskell", r"OPTIONS_GHC [^\n]{0,200}?-(?:Wno-|fno-warn-|w\b)[\w-]*+", WARNINGS),
    _code("ocaml", r"\[@{1,3}(?:ocaml\.)?(?:warning|alert)(?= \"-)"),
    _comment("terraform", r"tflint-ignore(?:-file)?\b|(?:tfsec|trivy):ignore\b|checkov:skip\b"),
    _comment("bash yaml", rf"(?:shellcheck disable|hadolint ignore|yamllint disable(?:-line|-file)?){_REST}"),
    _comment(
        "lua", r"luacheck: ?(?:push )?ignore\b|selene: ?allow\b|@diagnostic disable[\w-]*+", TYPES | LINT
    ),
    _comment("lua", r"stylua: ignore\b(?! end)", FORMAT),
    _comment("perl", r"no critic\b"),
    _comment("typescript", r"(?:istanbul|c8|v8) ignore (?:next|if|else|file|start)\b", TESTS),
)


def suppressions(diff: Diff) -> Iterator[Finding]:
    for hit in added_markers(diff, MARKERS, loosely=True):
        name = hit.name + "]" * (hit.name.count("[") - hit.name.count("]"))
        yield hit.report("suppression", f"`{name}` was added, which {effect(hit.marker.hides)}.")
