import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greengate.detect.shell import FILES, UNKNOWN, commands


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 1 && b 2; c | d || e\nf &", [("a", "1"), ("b", "2"), ("c",), ("d",), ("e",), ("f",)]),
        ("a 'x && y' \"z; w\" \\; # b", [("a", "x && y", "z; w", ";")]),
        ("a \\\n  b", [("a", "b")]),
        ('T="x y"; a $T "$T" ${U:-z} $V', [("a", "x", "y", "x y", "z", UNKNOWN)]),
        ('a "$@" $*', [("a",)]),
        ('test -z "$(gofmt -l .)"', [("gofmt", "-l", "."), ("test", "-z", UNKNOWN)]),
        ("a `git ls-files '*.py'`", [("git", "ls-files", "*.py"), ("a", FILES)]),
        ("if x; then a; else b; fi", [("x",), ("a",), ("b",)]),
        ("cat <<END\nrm x\nEND\na 2>&1", [("cat",), ("a",)]),
        ("for f in a b; do c $f; done", [("c", UNKNOWN)]),
    ],
)
def test_text_is_read_into_simple_commands(text, expected):
    assert [command.words for command in commands(text)] == expected


def test_cd_lasts_to_the_end_of_its_subshell():
    found = commands("(cd a && x); y; cd b; z; cd ../../..; w", "top")
    assert [command.dir for command in found] == ["top/a", "top", "top/b", UNKNOWN]


def test_variables_reach_a_command_only_if_exported_or_given():
    assert commands("A=1; export B=2; C=3 x")[0].env == {"B": "2", "C": "3"}


def test_only_an_unquoted_wildcard_is_the_shells():
    assert commands("x *.a '*.b'")[0].wildcards == {"*.a"}


def test_output_to_a_file_and_tolerated_failure_are_noted():
    first, second = commands("x >out; y >/dev/null || true")
    assert (first.redirected, first.tolerated, second.redirected, second.tolerated) == (
        True,
        False,
        False,
        True,
    )


@given(st.lists(st.text(min_size=1), max_size=5))
def test_quoted_words_come_back_as_they_were(words):
    assert [command.words for command in commands(shlex.join(["x", *words]))] == [("x", *words)]


@given(st.text("a=$(){}`'\"\\<>|&;#\n *-1", max_size=40))
def test_any_text_can_be_read(text):
    assert all(command.words for command in commands(text))


def test_endless_nesting_is_an_unknown_command():
    assert commands("$(" * 5000)[0].words == (UNKNOWN,)
