"""ESLint's "stylish" form and its kin. The samples are abridged from real runs, but for that of Next.js."""

import time

import pytest

from greengate.tools.reading import Output, parse
from support import MemoryFiles

FILES = MemoryFiles({"a.js": "", "my b.js": ""})
ESLINT = """
/p/a.js
  1:5  warning  Never used      no-unused-vars
  2:1  error    No debugger     no-debugger

✖ 2 problems (1 error, 1 warning)
"""
XO = """
  a.js:2:1
  ⚠  1:5   Never used     no-unused-vars
  ✖  2:1   No debugger    no-debugger

  1 error
"""
STYLELINT = """
a.js
  1:5  ⚠  Never used   no-unused-vars
  2:1  ✖  No debugger  no-debugger
"""
NEXT = """
./a.js
1:5  Warning: Never used  no-unused-vars
2:1  Error: No debugger  no-debugger
"""


def read(text):
    return parse("generic", Output(("lint",), 1, text, "", "/p", ".", FILES))


@pytest.mark.parametrize("text", [ESLINT, XO, STYLELINT, NEXT])
def test_each_row_is_a_finding_in_the_file_above_it(text):
    reading = read(text)
    assert [(f.path, f.line, f.column, f.severity, f.rule, f.message) for f in reading.findings] == [
        ("a.js", 1, 5, "warning", "no-unused-vars", "Never used"),
        ("a.js", 2, 1, "error", "no-debugger", "No debugger"),
    ]
    assert not reading.stopped


def test_a_file_that_does_not_parse_is_unread():
    assert read(f"{ESLINT}\n/p/my b.js\n  1:7  error  Parsing error: Unexpected =\n").unread == ("my b.js",)


def test_a_message_of_several_lines_does_not_end_its_file():
    text = "a.js\n  1:1  error  First\n\nand more  a-rule\n  2:1  error  Second  a-rule\n"
    assert [finding.place for finding in read(text).findings] == ["a.js:1:1", "a.js:2:1"]


def test_the_rows_of_an_unknown_file_are_not_given_to_another_nor_passed_over():
    reading = read(f"{ESLINT}\n/p/dist/c.js\n  9:1  error  No debugger  no-debugger\n")
    assert len(reading.findings) == 2
    assert reading.stopped


def test_long_lines_and_many_rows_are_read_in_linear_time():
    blanks, started = " " * 200_000, time.process_time()
    text = f"{blanks}x\na.js\n1:1 error a{blanks}b c\n" + "  1:1  error  m  r\n" * 20_000
    assert len(read(text).findings) == 20_001
    assert time.process_time() - started < 5


def test_a_file_whose_name_looks_like_a_position_keeps_its_findings(tmp_path):
    files = MemoryFiles({"notes (2).txt": "", "10:30 call.txt": ""})
    printed = "./notes (2).txt:4:BAD\n10:30 call.txt:7:2: BAD\nother (1).txt:1:BAD\n"
    findings = parse("generic", Output(("grep",), 1, printed, "", str(tmp_path), ".", files)).findings
    assert [each.place for each in findings] == ["notes (2).txt:4", "10:30 call.txt:7:2"]
