"""What the review looks for in a change."""

from greengate.review.cases import TITLE, Found, TestSyntax
from greengate.review.markers import Marker
from greengate.review.skips import stops_a_test
from greengate.review.suppressions import code

SUPPRESSIONS = (code("ocaml", r"\[@{1,3}(?:ocaml\.)?(?:warning|alert)(?= \"-)"),)
SKIPS = (Marker("ocaml", r"\bAlcotest\.skip\b", counts=stops_a_test),)
TEST_SYNTAX = (
    TestSyntax(
        "ocaml",
        (rf"(?:let%(?:expect_)?test(?:_unit)?|(?:\[ )?(?:Alcotest\.)?test_case) {TITLE}",),
        found=Found.ANYWHERE,
    ),
)
