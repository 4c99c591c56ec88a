"""What the review looks for in a change."""

from greengate.review.cases import IT, TestSyntax
from greengate.review.hiding import FORMAT, LINT, TYPES
from greengate.review.markers import Marker
from greengate.review.skips import BARE_NAME, stops_a_test_in_a_test
from greengate.review.suppressions import comment

SUPPRESSIONS = (
    comment(
        "lua", r"luacheck: ?(?:push )?ignore\b|selene: ?allow\b|@diagnostic disable[\w-]*+", TYPES | LINT
    ),
    comment("lua", r"stylua: ignore\b(?! end)", FORMAT),
)
SKIPS = (Marker("lua", rf"{BARE_NAME}pending\(", counts=stops_a_test_in_a_test),)
TEST_SYNTAX = (TestSyntax("lua", (IT,)),)
