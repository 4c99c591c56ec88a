"""What the review looks for in a change."""

from greengate.review.cases import IT, TestSyntax
from greengate.review.hiding import TYPES
from greengate.review.markers import Marker
from greengate.review.skips import BARE_NAME, is_runner_function, is_test_statement, stops_a_test
from greengate.review.stubs import is_unfinished
from greengate.review.suppressions import TO_THE_END, comment

_EXAMPLE = r"\b(?:it|describe|context|specify|scenario|feature) [^\n]{1,200}?, "


SUPPRESSIONS = (
    comment("ruby", rf"(?:rubocop|standard)\s?:\s?(?:disable|todo){TO_THE_END}"),
    comment("ruby", r"steep:ignore\b|typed: ignore\b", TYPES),
)
SKIPS = (
    Marker(
        "ruby", rf"{BARE_NAME}x(?:it|describe|context|specify|scenario)(?=[ (])", counts=is_test_statement
    ),
    Marker(
        "ruby",
        rf"{BARE_NAME}(?:skip|pending)(?=$|[ (][\"']| if | unless )",
        counts=lambda hit: is_test_statement(hit) and stops_a_test(hit),
    ),
    Marker("ruby", rf"{_EXAMPLE}(?::skip\b|skip: (?:true|[\"']))", counts=is_test_statement),
)
FOCUSES = (
    Marker("ruby", r"(?<!\w)f(?:it|describe|context|specify)(?=[ (][\"'A-Z{])", counts=is_runner_function),
    Marker("ruby", rf"{_EXAMPLE}(?::focus\b|focus: true\b)", counts=is_test_statement),
)
STUBS = (Marker("ruby", r"\braise NotImplementedError\b", counts=is_unfinished),)
TEST_SYNTAX = (TestSyntax("ruby", (r"def (test_\w++)", IT)),)
DEBUG_STATEMENTS = (
    Marker("ruby", r"(?<![\w.:@])binding\.(?:pry|irb|break|remote_pry)\b"),
    Marker("ruby", r"(?<![\w.:@])(?<!def )(?:byebug|debugger)(?=\s*(?:;|$|if |unless ))"),
)
