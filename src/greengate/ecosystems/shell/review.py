"""What the review looks for in a change."""

from greengate.review.cases import TITLE, TestSyntax
from greengate.review.markers import Marker
from greengate.review.skips import is_test_statement, stops_a_test

SKIPS = (
    Marker(
        "bash",
        r"(?<![\w$-])skip(?=$| [\"'])",
        counts=lambda hit: is_test_statement(hit) and stops_a_test(hit),
    ),
)
TEST_SYNTAX = (TestSyntax("bash", (rf"@test {TITLE}",)),)
