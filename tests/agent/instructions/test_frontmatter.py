from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from greengate.agent.instructions.frontmatter import split
from greengate.text import decode

GLOBS = st.lists(
    st.lists(
        st.sampled_from(["*", "**", "src", "*.{ts,tsx}", "[id]", "a b", "é", "(x)", "{a,b}"]), min_size=1
    )
    .map("/".join)
    .map("{}/*.ts".format),
    min_size=1,
    max_size=4,
)
WRITERS = (
    lambda globs: yaml.safe_dump({"paths": globs}, width=200),
    lambda globs: yaml.safe_dump({"paths": globs}, default_flow_style=None, width=30),
    lambda globs: yaml.safe_dump(
        {"paths": ", ".join(globs)}, default_style='"', width=999, allow_unicode=True
    ),
    lambda globs: f"paths: {', '.join(globs)}  # unquoted\n",
    lambda globs: "paths:\n" + "".join(f"\t- {glob}\n" for glob in globs),
    lambda globs: "paths: |\n" + "".join(f"  {glob}\n" for glob in globs),
    lambda globs: "paths: [\n" + "".join(f'  "{glob}", # why\n' for glob in globs) + "]\n",
    lambda globs: "Paths : " + ",".join(f"\u201c{glob}\u201d" for glob in globs) + "\n",
)


@given(
    GLOBS,
    st.sampled_from(WRITERS),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_every_way_to_write_and_save_the_same_globs_reads_the_same(globs, writer, newline, encoding):
    text = f"---\ndescription: Use when: it's #1\n{writer(globs)}other: [\n---\nBody\n---\nMore\n"
    header, body = split(decode(text.replace("\n", newline).encode(encoding)))
    assert (header.globs("paths"), body) == (tuple(globs), "Body\n---\nMore")


@given(st.text("ab *,[]{}\"'#:-|\n\\"))
def test_any_header_is_read_or_refused_with_a_reason(value):
    with suppress(ValueError):
        header, body = split(f"---\npaths:{value}\n---\nBody")
        assert body.endswith("Body")
        assert all(header.globs("paths") or ())
        assert "\n" not in header.text("paths")


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("paths: {a: 1}\n---", "is a mapping"),
        ("paths:\n  src: yes\n---", "is a mapping"),
        ("paths: [a, b\n---", "bracket"),
        ('paths: "a\n---', "quotation mark"),
        ("paths: 42\n---", "must be a list"),
        ("paths: a", "no closing"),
    ],
)
def test_a_broken_header_names_its_fault(header, cause):
    with pytest.raises(ValueError, match=cause):
        split(f"---\n{header}\nBody")[0].globs("paths")


@given(st.text("ab :#'\"\\é-[", min_size=1).map(lambda text: " ".join(f"a{text}".split())))
def test_a_description_that_a_yaml_library_wrote_reads_back_the_same(description):
    header, _ = split(f"---\n{yaml.safe_dump({'description': description}, width=999)}---\nBody")
    assert header.text("description") == description


def test_a_horizontal_rule_is_no_frontmatter():
    assert split("---\nSome prose.\n---\nMore")[1] == "---\nSome prose.\n---\nMore"
