import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from greengate.agent.command_words import words_of
from greengate.agent.harness import Access, ToolUse
from greengate.agent.instructions.touched import paths_of

FILES = ("a.ts", "my file.ts", "é.md", "deep/b.ts", "deep/the end.txt")
QUOTINGS = (shlex.quote, '"{}"'.format, lambda name: name.replace(" ", "\\ "))
FORMS = (
    "cat {}",
    "wc -l <{}",
    "echo x >>{}",
    "tool --file={}",
    "(sort {})",
    "echo $(cat {})",
    "echo `cat {}`",
)
read_only_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def filled(repo):
    repo.write({f"my src/{name}": "" for name in FILES})
    return repo.root


@read_only_files
@given(
    st.lists(st.tuples(*map(st.sampled_from, (FILES, QUOTINGS, FORMS))), min_size=1, max_size=5),
    st.sampled_from([";", " && ", "|", "\n"]),
    st.booleans(),
)
def test_exactly_the_files_that_a_command_names_are_found_however_it_quotes_them(filled, uses, joint, enters):
    commands = [form.format(quote(name if enters else f"my src/{name}")) for name, quote, form in uses]
    line = "cd 'my src' && " * enters + joint.join([*commands, "cat missing.ts"])
    named = ["."] * enters + [name for name, _, _ in uses]
    expected = [str(filled / "my src" / name) for name in dict.fromkeys(named)]
    assert paths_of(ToolUse(Access.ANY, command=line), str(filled), "") == expected


@given(st.lists(st.text("ab/. $*;&|<>()=é", min_size=1), max_size=6))
def test_words_that_the_standard_library_quoted_read_back_the_same(words):
    plain = [f"x {word}" for word in words]
    assert [word.text for word in words_of(shlex.join(["run", *plain]), ".", 99)] == ["run", *plain]
