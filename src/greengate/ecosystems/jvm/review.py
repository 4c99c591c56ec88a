"""What the review looks for in a change."""

from greengate.review.cases import IT, JUNIT, TITLE, Found, TestSyntax
from greengate.review.hiding import FORMAT, LINT, TESTS, WARNINGS
from greengate.review.markers import Marker
from greengate.review.skips import guards_an_old_test, is_on_a_test
from greengate.review.suppressions import IN_BRACKETS, code, comment

SUPPRESSIONS = (
    code("java kotlin groovy", rf"@(?:file:)?(?:Suppress(?:Warnings|Lint|FBWarnings)?|nowarn){IN_BRACKETS}"),
    comment(
        "java kotlin",
        r"NOPMD\b|NOSONAR\b|CHECKSTYLE[:.] ?OFF\b|ktlint-disable|scala(?:fix|style):o(?:ff|k)",
    ),
    comment("java kotlin", r"spotless:off\b|@formatter:off\b|format: off\b", FORMAT),
)
SKIPS = (
    Marker("java kotlin groovy", r"@(?:[a-z.]{1,40}\.)?(?:Disabled|Ignore)\b", counts=is_on_a_test),
    Marker("java kotlin", r"@Disabled(?:On|If|For|In)\w++", counts=guards_an_old_test),
    Marker("java kotlin", r"@Test ?\([^\n]{0,80}\benabled ?= ?false\b"),
)
FOCUSES = (Marker("groovy", r"@IgnoreRest\b"),)
STUBS = (Marker("kotlin", r"(?<![\w.])TODO\("),)
LOOSENED = (
    Marker(
        "groovy kotlin",
        r"\b(?:ignoreFailures(?: =)? true|(?:isA|a)bortOnError(?: =)? false)\b",
        hides=LINT | TESTS,
    ),
    Marker("groovy kotlin", r"\b(?:allW|w)arningsAsErrors(?: =)? false\b", hides=WARNINGS),
    Marker("xml", r"<(?:skipTests|maven\.test\.skip|testFailureIgnore)>true\b", hides=TESTS),
    Marker("xml", r"<(?:failOnWarning|failOnViolation)>false\b", hides=WARNINGS),
)
TEST_SYNTAX = (
    TestSyntax("java", JUNIT, found=Found.ANYWHERE),
    TestSyntax("kotlin", (*JUNIT, IT)),
    TestSyntax("groovy", (*JUNIT, rf"def {TITLE}\(")),
)
