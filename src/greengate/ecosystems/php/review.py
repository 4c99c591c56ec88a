"""What the review looks for in a change."""

from greengate.review.cases import IT, METHOD, TestSyntax
from greengate.review.hiding import LINT, TYPES
from greengate.review.markers import Marker
from greengate.review.skips import in_a_test, stops_a_test
from greengate.review.suppressions import comment

SUPPRESSIONS = (
    comment(
        "php", r"@(?:phpstan-ignore(?:-next-line|-line)?|psalm-suppress|phan-suppress[\w-]*+)", TYPES | LINT
    ),
    comment(
        "php", r"phpcs:(?:ignore(?:File)?|disable)\b|@codingStandardsIgnore(?!End)\w++|@SuppressWarnings\b"
    ),
)
SKIPS = (
    Marker("php", r"\bmarkTest(?:Skipped|Incomplete)\(", counts=stops_a_test),
    Marker("php", r"(?<=\}\))->skip(?=\((?:\)|[\"']))", counts=in_a_test),
)
FOCUSES = (Marker("php", r"(?<=^\}\))->only(?=\(\))", counts=in_a_test),)
TEST_SYNTAX = (TestSyntax("php", (r"(?:public )?function (test\w++)\(", rf"#\[Test{METHOD}", IT)),)
DEBUG_STATEMENTS = (Marker("php", r"(?<![\w$>:])(?<!function )(?:var_dump|dd|xdebug_break)\("),)
