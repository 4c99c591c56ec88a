"""What the review looks for in a change."""

from greengate.review.cases import TITLE, Found, TestSyntax
from greengate.review.markers import Marker
from greengate.review.skips import BARE_NAME, in_a_test, is_runner_function, stops_a_test_in_a_test
from greengate.review.suppressions import AFTER_COLON, asks_if_under_test, comment

SUPPRESSIONS = (
    comment("go", rf"nolint{AFTER_COLON}"),
    comment("go", r"lint:(?:file-)?ignore\b|revive:disable[\w-]*+|nosec\b"),
    asks_if_under_test("go", r'\btesting\.Testing\(\)|\bflag\.Lookup\("test\.|os\.Args\[0\], "\.test"'),
)
SKIPS = (
    Marker("go", r"\b(?:t|tb|b|f|\w{1,20}\.T\(\))\.Skip(?:f|Now)?\(", counts=stops_a_test_in_a_test),
    Marker("go", rf"{BARE_NAME}[XP](?:It|Describe|Context|When|Entry|DescribeTable)\(", counts=in_a_test),
)
FOCUSES = (
    Marker(
        "go",
        rf"{BARE_NAME}F(?:It|Describe|Context|When|Entry|DescribeTable)(?=\(\")",
        counts=is_runner_function,
    ),
)
TEST_SYNTAX = (
    TestSyntax(
        "go",
        (r"func (?:\([^)\n]{1,80}\) )?((?:Test(?!Main\b)|Fuzz)\w*+)\(", rf"[XPF]?It\({TITLE}"),
        found=Found.BY_FILE_NAME,
    ),
)
DEBUG_STATEMENTS = (Marker("go", r"\bruntime\.Breakpoint\("),)
