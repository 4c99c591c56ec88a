import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greengate.tools import reading
from support import MemoryFiles

PIECES = [
    *(
        "a.py",
        "b_test.go",
        "/",
        ":",
        "1",
        " ",
        "\n",
        "error",
        "FAIL",
        "--- ",
        "+++ ",
        "@@ -1 +1 @@",
        "\udcff",
    ),
    *("{", "}", "[", "]", '"', "null", "<testsuite>", "</testsuite>", "<testcase/>", "not ok 1", "(", ")"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
FILES = MemoryFiles({"a.py": "x\n", "b_test.go": "x\n"})


#: What tools print when they find nothing, in each syntax.
EMPTY = ("", "[]", "{}", "<testsuite/>", "<checkstyle/>", '{"runs": []}')
each_parser = pytest.mark.parametrize("parser", reading.parsers())


def output_of(text, exit_code):
    return reading.Output(("tool",), exit_code, text, text, "/project", ".", FILES, {"report": text})


def can_read_anything(parser):
    """`parse` turns an exception into this result, so a parser that always raised would give no other."""
    return any(reading.parse(parser, output_of(text, 0)).trouble != reading.UNREADABLE for text in EMPTY)


@each_parser
def test_a_parser_does_not_always_raise(parser):
    assert can_read_anything(parser)


def test_one_that_always_raises_is_noticed(monkeypatch):
    monkeypatch.setattr("greengate.tools.parsers.generic.parse", lambda output: {}["missing"])
    assert not can_read_anything("generic")


@each_parser
@settings(max_examples=25)
@given(text=TEXTS, exit_code=st.sampled_from([0, 1, 2]))
def test_any_output_is_read_or_is_trouble(parser, text, exit_code):
    result = reading.parse(parser, output_of(text, exit_code))
    # The generic parser leaves a failure with no findings to the comparison of exit codes.
    assert exit_code == 0 or parser == "generic" or result.findings or result.trouble or result.tests_run == 0
    for finding in result.findings:
        assert isinstance(finding.message, str)
        assert finding.line is None or finding.line > 0
