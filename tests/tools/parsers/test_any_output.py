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


@pytest.mark.parametrize("parser", reading.parsers())
@settings(max_examples=25)
@given(text=TEXTS, exit_code=st.sampled_from([0, 1, 2]))
def test_any_output_is_read_or_is_trouble(parser, text, exit_code):
    output = reading.Output(("tool",), exit_code, text, text, "/project", ".", FILES, {"report": text})
    for finding in reading.parse(parser, output).findings:
        assert isinstance(finding.message, str)
        assert finding.line is None or finding.line > 0
