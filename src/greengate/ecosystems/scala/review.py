"""What the review looks for in a change."""

from greengate.review.cases import IT, JUNIT, TITLE, TestSyntax
from greengate.review.hiding import FORMAT
from greengate.review.markers import Marker
from greengate.review.skips import BARE_NAME, in_a_test, is_on_a_test
from greengate.review.stubs import is_unfinished
from greengate.review.suppressions import IN_BRACKETS, code, comment

SUPPRESSIONS = (
    code("scala", rf"@(?:file:)?(?:Suppress(?:Warnings|Lint|FBWarnings)?|nowarn){IN_BRACKETS}"),
    comment(
        "scala",
        r"NOPMD\b|NOSONAR\b|CHECKSTYLE[:.] ?OFF\b|ktlint-disable|scala(?:fix|style):o(?:ff|k)",
    ),
    comment("scala", r"spotless:off\b|@formatter:off\b|format: off\b", FORMAT),
)
SKIPS = (
    Marker("scala", r"@(?:[a-z.]{1,40}\.)?(?:Disabled|Ignore)\b", counts=is_on_a_test),
    Marker("scala", rf"{BARE_NAME}ignore(?=\(\")|(?<=\" )ignore(?= \{{)|(?<=\")\.ignore\b", counts=in_a_test),
)
FOCUSES = (Marker("scala", r"(?<=\")\.only(?=\))", counts=in_a_test),)
STUBS = (Marker("scala", r"(?<!\S)\?\?\?(?!\S)", counts=is_unfinished),)
TEST_SYNTAX = (TestSyntax("scala", (*JUNIT, IT, rf"(?:it (?:should|must) )?{TITLE} (?:in|ignore) \{{")),)
