"""What the review looks for in a change."""

from greengate.review.cases import IT, METHOD, TestSyntax
from greengate.review.hiding import FORMAT, LINT
from greengate.review.markers import Marker
from greengate.review.skips import BARE_NAME, guards_an_old_test, is_runner_function, stops_a_test
from greengate.review.suppressions import TO_THE_END, comment

SUPPRESSIONS = (
    comment("swift", rf"swiftlint:disable(?::\w++)?{TO_THE_END}"),
    comment("swift", r"swiftformat:disable\b|swift-format-ignore\b", FORMAT | LINT),
)
SKIPS = (
    Marker("swift", r"\bXCTSkip\(", counts=stops_a_test),
    Marker("swift", r"\bXCTSkip(?:If|Unless)\b", counts=guards_an_old_test),
    Marker("swift", r"@(?:Test|Suite)\([^\n]{0,200}?\.disabled\b(?!\(if)"),
)
FOCUSES = (Marker("swift", rf"{BARE_NAME}f(?:it|describe|context)(?=\(\")", counts=is_runner_function),)
TEST_SYNTAX = (TestSyntax("swift", (rf"@Test{METHOD}", r"func (test\w++)\(", IT)),)
