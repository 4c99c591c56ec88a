"""What the review looks for in a change."""

from greengate.review.cases import TITLE, Found, TestSyntax
from greengate.review.hiding import FORMAT, WARNINGS
from greengate.review.markers import Marker, Within
from greengate.review.skips import stops_a_test_in_a_test
from greengate.review.suppressions import IN_BRACKETS, TO_THE_END, code, comment

SUPPRESSIONS = (
    comment("cpp", rf"(?:NOLINT(?:NEXTLINE|BEGIN)?|cppcheck-suppress){IN_BRACKETS}"),
    code(
        "cpp",
        rf"#\s*+pragma (?:(?:GCC|clang) diagnostic ignored|warning ?\( ?(?:disable|suppress)){TO_THE_END}",
    ),
    comment("cpp", r"clang-format off\b", FORMAT),
)
SKIPS = (
    Marker("meson", r"\bshould_fail ?: ?true\b"),
    Marker("cpp", r"\bTEST(?:_[FP])?\((?:\w++, ?)?DISABLED_\w*+"),
    Marker("cpp", r"\bGTEST_SKIP\(|\bSKIP\(", counts=stops_a_test_in_a_test),
)
LOOSENED = (Marker("meson", r"\bwerror=false\b", Within.COMMAND, WARNINGS),)
TEST_SYNTAX = (
    TestSyntax(
        "cpp",
        (r"(?:TYPED_)?TEST(?:_[FP])?\(\w++, ?(?:DISABLED_)?(\w++)", rf"(?:TEST_CASE|SCENARIO)\({TITLE}"),
        found=Found.ANYWHERE,
    ),
    TestSyntax("meson", (rf"test\(\s{{0,40}}{TITLE}",), found=Found.ANYWHERE),
)
