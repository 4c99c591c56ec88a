import pytest
from hypothesis import given
from hypothesis import strategies as st

from greengate.tools.parsers.diff import findings_between

LINES = st.lists(st.sampled_from(["a", "b", "", "-- c", "++ d", "@@ -1 +1 @@"]), max_size=12).map("\n".join)


@pytest.mark.parametrize(
    ("text", "formatted", "lines"),
    [
        ("a\nb \nc\n", "a\nb\nc\n", [2]),
        ("a\nb\n", "a\n\nb\n", [2]),
        ("a\n\n\nb\n", "a\n\nb\n", [3]),
        ("a\nb", "a\nb\n", [2]),
        ("a\n", "a\n\n", [1]),
        ("f(\n  1)\nb\n", "f(1)\nb\n", [1, 2]),
        ("-- a \nb\nc \n", "-- a\nb\nc\n", [1, 3]),
        ("", "\n", [1]),
    ],
)
def test_findings_are_on_the_lines_as_they_stand(text, formatted, lines):
    assert [finding.line for finding in findings_between("a.txt", text, formatted)] == lines


@given(LINES, LINES)
def test_any_difference_is_found_inside_the_file(text, formatted):
    findings = findings_between("a.txt", text, formatted)
    assert bool(findings) == (text != formatted)
    assert all(1 <= finding.line <= text.count("\n") + 1 for finding in findings)
