"""What the review looks for in a change."""

from greengate.review.cases import IT, TestSyntax
from greengate.review.hiding import LINT, TYPES
from greengate.review.markers import Marker
from greengate.review.skips import in_a_test
from greengate.review.suppressions import TO_THE_END, comment

SUPPRESSIONS = (comment("dart", rf"ignore(?:_for_file)?:{TO_THE_END}", TYPES | LINT),)
SKIPS = (
    Marker("dart", r"(?:(?<=\}, )|(?<=^  )|(?<=^    ))skip:(?= (?:true|[\"']))|@Skip\b", counts=in_a_test),
)
FOCUSES = (Marker("dart", r"(?<=\}, )solo: true\b", counts=in_a_test),)
TEST_SYNTAX = (TestSyntax("dart", (IT,)),)
