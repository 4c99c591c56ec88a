import json
from fnmatch import fnmatchcase

from hypothesis import given
from hypothesis import strategies as st

from greengate import globs
from greengate.text import decode, is_binary, load_jsonc, printable, strip_colours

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
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_text_survives_any_editor(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


PROSE = st.text("ab =#\n\u00e9\u4e0a").map(lambda text: f"KEY = {text}{'.' * len(text)}\n")


@given(PROSE, st.sampled_from(["utf-16-le", "utf-16-be"]))
def test_utf16_is_read_without_its_mark(text, encoding):
    data = text.encode(encoding)
    assert (is_binary(data), decode(data)) == (False, text)


def test_bytes_of_another_encoding_cost_only_their_own_characters():
    assert decode("café = 1\r\n".encode("cp1252")) == "caf\ufffd = 1\n"


@given(
    st.binary(max_size=200),
    st.sampled_from([b"\x89PNG\r\n\x1a\n\0", b"\x7fELF\2\1\1\0", b"\0\0\1\0\1\0\20\20\0\0\1\0"]),
)
def test_a_binary_file_stays_one(rest, opening):
    assert is_binary(opening + rest)


@given(st.binary())
def test_any_bytes_can_be_shown(data):
    shown = printable(strip_colours(data.decode(errors="surrogateescape")))
    assert b"\x1b" not in shown.encode()
