import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greengate.review.source import CODE, COMMENT, STRING, Source, indentation

#: A statement, one with a string, and a comment.
FORMS = {
    "a.py": ("x = {}", 'x = "{}"', "# {}"),
    "a.ts": ("x = {};", 'x = "{}";', "// {}"),
    "a.go": ("x = {}", 'x = "{}"', "// {}"),
    "a.rs": ("let x = {};", 'let x = "{}";', "// {}"),
    "a.rb": ("x = {}", 'x = "{}"', "# {}"),
    "A.java": ("x = {};", 'x = "{}";', "// {}"),
    "A.cs": ("x = {};", 'x = "{}";', "// {}"),
    "a.cu": ("x = {};", 'x = "{}";', "// {}"),
    "a.sh": ("x={}", 'x="{}"', "# {}"),
}
PIECES = ["# ", "//", "/*", "*/", "'", '\\"', "\\\\", " ", "\u00e9", "\f"]
NOISE = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@pytest.mark.parametrize("path", FORMS)
@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 2), NOISE), min_size=1, max_size=6))
def test_a_word_has_the_role_of_its_place_whatever_stands_before_it(path, lines):
    text = "".join(
        FORMS[path][form].format(noise * bool(form) + " WORD"[not form :]) + "\n" for form, noise in lines
    )
    source = Source(path, text)
    roles = [source.roles(n)[line.index("WORD")] for n, line in enumerate(source.lines, 1)]
    assert roles == [(CODE, STRING, COMMENT)[form] for form, _ in lines]


@settings(max_examples=20)
@given(st.integers(1, 40), st.integers(0, 40))
def test_a_long_line_of_strings_leaves_none_open(width, margin):
    strings = f'"{"a" * width}", ' * (3000 // width)
    source = Source("a.rs", f"let {'x' * margin} = [{strings}];\n// WORD\n")
    assert source.comment_at(2, 3) == "// "


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from(["a", "# a", ")"]))))
def test_the_enclosing_line_is_the_nearest_statement_further_left(rows):
    source = Source("a.py", "".join(" " * depth + text + "\n" for depth, text in rows))
    for number, (depth, _) in enumerate(rows, 1):
        left = [n for n in range(1, number) if rows[n - 1][1] == "a" and indentation(source.line(n)) < depth]
        assert next(source.enclosing(number), None) == max(left, default=None)
