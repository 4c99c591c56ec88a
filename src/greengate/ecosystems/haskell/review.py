"""What the review looks for in a change."""

from greengate.review.cases import IT, TestSyntax
from greengate.review.hiding import WARNINGS
from greengate.review.markers import Marker
from greengate.review.skips import BARE_NAME, in_a_test, is_runner_function
from greengate.review.stubs import is_unfinished
from greengate.review.suppressions import comment

SUPPRESSIONS = (
    comment("haskell", r"(?:HLINT ignore\b|ANN [^\n]{1,80}HLint: ignore)"),
    comment("haskell", r"OPTIONS_GHC [^\n]{0,200}?-(?:Wno-|fno-warn-|w\b)[\w-]*+", WARNINGS),
)
SKIPS = (
    Marker(
        "haskell",
        rf"{BARE_NAME}(?:x(?:it|describe|context)(?= \")|pendingWith\b|ignoreTest\b)",
        counts=in_a_test,
    ),
)
FOCUSES = (
    Marker("haskell", r"(?<!\w)f(?:it|describe|context|specify)(?=[ (][\"'A-Z{])", counts=is_runner_function),
)
STUBS = (Marker("haskell", r"(?<== )undefined$", counts=is_unfinished),)
TEST_SYNTAX = (TestSyntax("haskell", (rf"(?:[\[,] )?{IT}",)),)
