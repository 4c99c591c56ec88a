"""What the review looks for in a change."""

from greengate.review.cases import IT, TestSyntax
from greengate.review.markers import Marker
from greengate.review.suppressions import code, comment

SUPPRESSIONS = (
    comment("elixir", r"credo:disable-for-[\w-]++"),
    code("elixir", r"[@-]dialyzer\b(?=.{0,80}\bno_?\w)|[@-]compile\b(?=.{0,80}no_?warn)"),
)
SKIPS = (Marker("elixir", r"@(?:module|describe)?tag (?::skip\b|skip:(?= (?:true|\")))"),)
TEST_SYNTAX = (TestSyntax("elixir", (IT,)),)
DEBUG_STATEMENTS = (
    Marker("elixir", r"\bIEx\.pry\b"),
    Marker("elixir", r"(?<![\w.:])(?<!def )dbg\("),
)
