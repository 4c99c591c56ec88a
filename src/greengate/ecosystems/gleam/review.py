"""What the review looks for in a change."""

from greengate.review.cases import TestSyntax
from greengate.review.markers import Marker

STUBS = (Marker("gleam", r"(?<![\w.])todo(?=$| as\b| ?\})"),)
TEST_SYNTAX = (TestSyntax("gleam", (r"pub fn (\w+_test)\(",)),)
