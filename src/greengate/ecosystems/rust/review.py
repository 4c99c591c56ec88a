"""What the review looks for in a change."""

from greengate.review.cases import METHOD, Found, TestSyntax
from greengate.review.hiding import FORMAT
from greengate.review.markers import Marker
from greengate.review.skips import guards_an_old_test
from greengate.review.stubs import is_unfinished
from greengate.review.suppressions import IN_BRACKETS, code

SUPPRESSIONS = (
    code("rust", rf"#!?\[(?:cfg_attr\([^\n]{{1,120}}?, ?)?(?:allow|expect){IN_BRACKETS}"),
    code("rust", r"#!?\[rustfmt::skip\b", FORMAT),
)
SKIPS = (
    Marker("rust", r"#\[ignore\b"),
    Marker("rust", r"#\[cfg_attr\([^\n]{1,120}, ?ignore\b", counts=guards_an_old_test),
)
STUBS = (
    Marker("rust", r"\btodo!(?=[(\[{])"),
    Marker("rust", r"\bunimplemented!(?=[(\[{])", counts=is_unfinished),
)
TEST_SYNTAX = (TestSyntax("rust", (rf"#\[(?:\w++::)?(?:test|rstest){METHOD}",), found=Found.ANYWHERE),)
DEBUG_STATEMENTS = (Marker("rust", r"\bdbg!(?=[(\[{])"),)
