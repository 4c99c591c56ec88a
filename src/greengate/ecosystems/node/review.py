"""What the review looks for in a change."""

import re

from greengate.review.cases import TITLE, TestSyntax
from greengate.review.hiding import FORMAT, LINT, TESTS, TYPES
from greengate.review.markers import Hit, Marker, Within
from greengate.review.skips import (
    BARE_NAME,
    guards_an_old_test,
    in_a_test,
    is_runner_function,
    is_test_statement,
    opens_a_statement,
    stops_a_test,
)
from greengate.review.suppressions import TO_THE_END, asks_if_under_test, comment

_RUNNER = (
    rf"{BARE_NAME}(?:(?:Deno|QUnit)\.)?(?:it|test|describe|context|suite|specify|bench)(?:\.\w++){{0,2}}?"
)
#: A test's first argument is its title; a query's `context.only(id)` has none.
_TITLE_FOLLOWS = r"""(?=\s?\(\s*+(?:["'`]|$|[\w.]++,|(?:async )?(?:\(|function\b|\{)))"""
_CALLED = rf"(?:{_TITLE_FOLLOWS}|(?=\.(?:each|for|concurrent|sequential|failing|serial)\b))"
_OPTION = r"\b(?:it|test|describe|suite)\([^\n]{0,200}?\{[^{}\n]{0,80}?\b"
_TABLE = r"(?:\((?s:.){0,1500}?\)|`[^`]{0,1500}`)"


def _is_runner_method(hit: Hit) -> bool:
    return in_a_test(hit) or (opens_a_statement(hit) and hit.name.startswith(("it.", "describe.", "test.")))


def _is_runner_skip(hit: Hit) -> bool:
    """Playwright's `test.skip(condition, reason)` and Mocha's `this.skip()` stand inside the test."""
    inside = hit.after.startswith("()") or not re.match(_TITLE_FOLLOWS + r"(?!\(\w+,\s*[\"'])|\.", hit.after)
    if not inside:
        return _is_runner_method(hit)
    return in_a_test(hit) and (stops_a_test(hit) if hit.after.startswith("()") else guards_an_old_test(hit))


def _is_no_type_test(hit: Hit) -> bool:
    """In a test of types, an expected error is the assertion."""
    return hit.name != "@ts-expect-error" or not any(part in hit.file.path for part in ("test-d", ".tst."))


SUPPRESSIONS = (
    Marker("typescript", r"@ts-(?:ignore|expect-error)\b", Within.COMMENT, TYPES, _is_no_type_test),
    comment("typescript", r"@ts-nocheck\b|\$Flow(?:FixMe|Ignore)\b|@vue-(?:ignore|expect-error)\b", TYPES),
    comment("typescript scss", rf"(?:es|ox|style)lint-disable(?:-next-line|-line)?{TO_THE_END}"),
    comment("typescript", r"eslint [\w@/-]++:\s?[\"']?(?:off|0)\b|tslint:disable[\w-]*+"),
    comment("typescript scss", r"(?:biome|deno-lint|svelte)-ignore(?:-all|-start|-file)?(?![\w-]| format\b)"),
    comment("typescript scss", r"biome-ignore(?:-all|-start)? format\b", FORMAT | LINT),
    comment("typescript", r"(?:istanbul|c8|v8) ignore (?:next|if|else|file|start)\b", TESTS),
    Marker(
        "typescript", r"\bas any\b|(?<![\w$\])>.])<any>", Within.CODE, TYPES, lambda hit: not in_a_test(hit)
    ),
    asks_if_under_test(
        "typescript",
        r"\benv\.(?:JEST_WORKER_ID|VITEST\w*+|NODE_TEST_CONTEXT|(?:NODE_ENV|MODE) ?[!=]==? ?[\"']test[\"'])"
        r"|\btypeof (?:jest|vi|expect|describe)\b",
    ),
)
SKIPS = (
    Marker(
        "typescript",
        rf"(?:{_RUNNER}\.(?:skip|fixme|ignore)|\b(?:this|t|ctx)\.skip(?=\(\)))(?=[(.`])",
        counts=_is_runner_skip,
    ),
    Marker("typescript", rf"{_RUNNER}\.(?:skipIf|runIf)\b", counts=guards_an_old_test),
    Marker(
        "typescript", rf"{BARE_NAME}x(?:it|test|describe|context|specify){_CALLED}", counts=opens_a_statement
    ),
    Marker(
        "typescript",
        rf"{_OPTION}(?:skip|ignore): (?:true\b|[\"'])(?=.{{0,200}}\}},)",
        counts=is_test_statement,
    ),
)
FOCUSES = (
    Marker("typescript", rf"{_RUNNER}\.only{_CALLED}", counts=_is_runner_method),
    Marker("typescript", rf"{BARE_NAME}f(?:it|describe){_CALLED}", counts=is_runner_function),
    Marker("typescript", rf"{_OPTION}only: true\b(?=.{{0,200}}\}},)", counts=is_test_statement),
)
LOOSENED = (
    Marker("typescript", r"\bignoreBuildErrors: true\b", hides=TYPES),
    Marker("typescript", r"\bignoreDuringBuilds: true\b", hides=LINT),
)
TEST_SYNTAX = (
    TestSyntax(
        "typescript",
        (
            r"(?:await )?(?:Deno\.|QUnit\.|t\.)?[xf]?(?:it|test|specify)"
            r"(?:\.(?!describe|step|use|before|after)\w++)*+"
            rf"(?:(?<!\bit)(?<!\btest){_TABLE})??\(\s{{0,40}}{TITLE}(?!\))",
        ),
    ),
)


def _is_a_statement(hit: Hit) -> bool:
    """Not a word of JSX text."""
    return hit.before.rstrip()[-1:] in ("", ";", "{", "}", ")", ":") or hit.before.endswith("else ")


DEBUG_STATEMENTS = (
    Marker("typescript", r"(?<![\w.$#/-])debugger(?=\s*(?:;|\}|//|$))", counts=_is_a_statement),
)
