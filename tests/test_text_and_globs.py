import json
from fnmatch import fnmatchcase

from hypothesis import given
from hypothesis import strategies as st

from greengate import globs
from greengate.text import decode, load_jsonc, printable, strip_colours

VALUES = st.recursive(
    st.none() | st.integers() | st.text('a/*",]\\ \n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('a/*"'), inner, max_size=3),
)


@given(st.lists(st.text("ab.*?[]", max_size=5), max_size=3), st.text("ab.[]", max_size=5))
def test_names_match_as_in_the_shell(patterns, name):
    assert globs.named(tuple(patterns))(f"b/{name}") == any(fnmatchcase(name, each) for each in patterns)


@given(VALUES, st.sampled_from([' // a "b\n', " /* , ] */\n", "\n"]))
def test_comments_and_trailing_commas_change_no_value(value, comment):
    lines = json.dumps([value], indent=1).split("\n")
    lines[-2] += ","
    assert load_jsonc(comment.join(lines)) == [value]


@given(
    st.text(st.characters(exclude_characters="\r\ufeff\0", codec="utf-8")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_text_survives_any_editor(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


@given(st.binary())
def test_any_bytes_can_be_shown(data):
    shown = printable(strip_colours(data.decode(errors="surrogateescape")))
    assert b"\x1b" not in shown.encode()
