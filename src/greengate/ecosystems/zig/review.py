"""What the review looks for in a change."""

from greengate.review.cases import TITLE, Found, TestSyntax
from greengate.review.hiding import FORMAT
from greengate.review.markers import Marker
from greengate.review.skips import stops_a_test
from greengate.review.suppressions import comment

SUPPRESSIONS = (comment("zig", r"zig fmt: off\b", FORMAT),)
SKIPS = (Marker("zig", r"\breturn error\.SkipZigTest\b", counts=stops_a_test),)
TEST_SYNTAX = (TestSyntax("zig", (rf"test {TITLE}",), found=Found.ANYWHERE),)
