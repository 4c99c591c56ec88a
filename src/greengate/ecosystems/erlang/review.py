"""What the review looks for in a change."""

from greengate.review.cases import Found, TestSyntax
from greengate.review.hiding import WARNINGS
from greengate.review.markers import Marker
from greengate.review.skips import stops_a_test_in_a_test
from greengate.review.suppressions import code, comment

SUPPRESSIONS = (
    code("erlang", r"[@-]dialyzer\b(?=.{0,80}\bno_?\w)|[@-]compile\b(?=.{0,80}no_?warn)"),
    comment("erlang", r"eqwalizer:(?:ignore|fixme)\b|elp:ignore\b", WARNINGS),
)
SKIPS = (Marker("erlang", r"\{skip,", counts=stops_a_test_in_a_test),)
TEST_SYNTAX = (TestSyntax("erlang", (r"(\w+_test_?)\(\) ->",), found=Found.ANYWHERE),)
