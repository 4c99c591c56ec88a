"""What the review looks for in a change."""

from greengate.review.cases import TITLE, TestSyntax
from greengate.review.markers import Marker
from greengate.review.skips import stops_a_test
from greengate.review.suppressions import comment

SUPPRESSIONS = (comment("perl", r"no critic\b"),)
SKIPS = (Marker("perl", r"\bplan[ (]skip_all\b", counts=stops_a_test),)
TEST_SYNTAX = (TestSyntax("perl", (rf"subtest[ (]{TITLE}",)),)
