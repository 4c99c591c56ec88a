import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_support import Agent
from greengate.agent.harness import Harness
from greengate.agent.memory import file
from greengate.agent.memory.document import SECTIONS, Document, entries_in, rendered
from greengate.agent.memory.entries import repeats
from greengate.errors import GreengateError

MEMORY = "# Ours\n\nProse.\n\n## Decisions\n\n* Store money as cents\n* Deploy with Helm\n\n## Team\n\n- Ask first\n"
ENTRY = st.lists(st.sampled_from(["use", "pnpm", "npm", "not", "tests", "run", "é", "20"]), min_size=1).map(
    " ".join
)
LINE = st.one_of(
    ENTRY,
    ENTRY.map("- {}".format),
    ENTRY.map("  - {}".format),
    st.sampled_from(
        ["", "## Decisions", "### lessons:", "Preferences\n---", "## Ours", "```\n## Lessons\n- x\n```"]
    ),
)


def remembered(repo, *replies):
    return Agent(repo, replies=list(replies)).command("remember").to_user


@given(
    st.lists(LINE),
    st.sampled_from(["\n", "\r\n"]),
    st.dictionaries(st.sampled_from(SECTIONS), st.lists(st.one_of(ENTRY, ENTRY.map("[update] {}".format)))),
)
def test_a_merge_loses_no_line_but_those_it_reports_as_replaced(lines, newline, incoming):
    text = "".join(f"{line}\n" for line in lines).replace("\n", newline) or newline
    document = Document(text)
    done = document.merge(incoming)
    replaced = {old for old, _ in done.replaced}
    after = iter(document.text.splitlines(keepends=True))
    assert all(
        line in after for line in text.splitlines(keepends=True) if line.strip("- \r\n") not in replaced
    )
    assert document.text.count("\n") == document.text.count(newline)
    held = [each for section in document.entries().values() for each in section]
    assert {*done.added, *(new for _, new in done.replaced)} <= set(held)
    assert not Document(document.text).merge({"Lessons": done.added}).added


@pytest.mark.parametrize(
    ("new", "old", "expected"),
    [
        ("use CENTS", "Use cents, never floats", True),
        ("Use pnpm workspaces for packages", "pnpm workspaces", True),
        ("Run the unit tests before each commit", "Always run unit tests before you commit", True),
        ("For new tests use Vitest", "Use Vitest for new tests", True),
        ("Use floats", "Never use floats", False),
        ("Don't mock the database in tests", "Mock the database in tests", False),
        ("Use npm workspaces, not pnpm", "Use pnpm workspaces, not npm", False),
        ("Jest over Vitest for new tests", "Vitest over Jest for new tests", False),
        ("Indent Python source files here with tabs", "Indent Python source files here with spaces", False),
        ("Build the app on Node 22", "Build the app on Node 20", False),
        ("Use pnpm, except in CI", "Use pnpm", False),
        ("Use npm", "Use pnpm", False),
    ],
)
def test_a_duplicate_is_dropped_and_a_contradiction_is_not(new, old, expected):
    assert repeats(new, old) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_merge_keeps_the_file_s_form_encoding_and_mode(repo, encoding):
    repo.write({"MEMORY.md": MEMORY.replace("Prose", "Café").replace("\n", "\r\n").encode(encoding)})
    (repo.root / "MEMORY.md").chmod(0o664)
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kLm"
    reply = "Sure:\n```md\n## Decisions\n- store money as cents\n- [update] Deploy with Kustomize\n- Ship weekly\n"
    told = remembered(
        repo, f"{reply}## Preferences\n- _none_\n## Lessons\n- Round once\n- Key is {secret}\n```"
    )
    expected = MEMORY.replace("Helm", "Kustomize\n* Ship weekly") + "\n## Lessons\n\n- Round once\n"
    saved = expected.replace("Prose", "Café").replace("\n", "\r\n").encode(encoding)
    assert (repo.root / "MEMORY.md").read_bytes() == saved
    assert (repo.root / "MEMORY.md").stat().st_mode & 0o777 == 0o664
    assert "2 added, 1 updated, 1 already there, 1 left out" in told
    assert "Deploy with Helm → Deploy with Kustomize" in told


def test_the_first_remember_creates_the_file_and_the_next_prompt_has_it(repo):
    agent = Agent(repo, replies=["## Lessons\n- Round once"])
    assert "project_memory" not in agent.opening()
    agent.command("remember")
    assert repo.read("MEMORY.md") == "## Decisions\n\n## Preferences\n\n## Lessons\n\n- Round once\n"
    assert "- Round once" in agent.opening()["project_memory"]
    repo.write({"greengate.toml": "[agent]\ninject_memory = false"})
    assert "project_memory" not in agent.opening()


def test_with_no_conversation_model_project_or_sound_reply_nothing_is_written(repo):
    repo.write({"MEMORY.md": MEMORY})
    with pytest.raises(GreengateError, match="no Decisions"):
        remembered(repo, "Sorry.")
    with pytest.raises(GreengateError, match="empty"):
        Agent(repo, said="").command("remember")
    with pytest.raises(GreengateError, match="No model"):
        remembered(repo, lambda: Harness().complete("", ""))
    with pytest.raises(GreengateError, match="not in a project"):
        file.remember(repo.scratch / "bin", Harness())
    assert repo.read("MEMORY.md") == MEMORY


def test_an_edit_made_while_the_model_thinks_is_kept(repo):
    remembered(repo, lambda: repo.write({"MEMORY.md": "Mine.\n"}) or "## Lessons\n- Round once")
    assert repo.read("MEMORY.md").startswith("Mine.\n")


def test_the_nearest_project_root_that_has_the_file_wins_and_a_link_may_not_leave(repo):
    repo.write({"a/go.mod": "", "a/x/f": "", "b/Gemfile": "", "b/MEMORY.md": "B"})
    assert file.locate(repo.root / "a/x") == repo.root / "a/MEMORY.md"
    repo.write({"MEMORY.md": "Old line ends\rRoot"})
    assert [file.for_prompt(repo.root / each).split()[-1] for each in ("a/x", "b")] == ["Root", "B"]
    (repo.root / "a/MEMORY.md").symlink_to(repo.scratch / "gitconfig")
    with pytest.raises(GreengateError, match="leaves the project"):
        file.for_prompt(repo.root / "a")


@pytest.mark.parametrize(
    "reply", ["Sorry.", "## Lessons\n- Only one section", "## Decisions\n- D\n## Lessons\n- L"]
)
def test_past_500_lines_it_is_compressed_and_a_bad_compression_loses_nothing(repo, reply):
    long = MEMORY + "\n## Lessons\n" + "".join(f"- Fact {number}\n" for number in range(500))
    repo.write({"MEMORY.md": long})
    told = remembered(repo, "## Lessons\n- Round once", reply)
    if "Decisions" in reply:
        assert (
            repo.read("MEMORY.md")
            == "# Ours\n\nProse.\n\n## Decisions\n\n* D\n\n## Team\n\n- Ask first\n\n## Lessons\n- L\n"
        )
        assert next(repo.scratch.glob("greengate/state/memory/*/*")).read_text() == f"{long}- Round once\n"
    else:
        assert (repo.read("MEMORY.md"), "Prune it by hand" in told) == (f"{long}- Round once\n", True)


def test_a_compression_keeps_what_it_moves_to_a_new_section_and_is_shown_no_secret(repo):
    line = "- Key is ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kLm\n"
    repo.write({"MEMORY.md": f"## Lessons\n{line}" + "".join(f"- Fact {n}\n" for n in range(500))})
    agent = Agent(repo, replies=["## Lessons\n- _none_", "## Decisions\n- D\n## Lessons\n- L"])
    agent.command("remember")
    assert repo.read("MEMORY.md") == f"## Lessons\n{line}- L\n\n## Decisions\n\n- D\n"
    assert ["ghp_aB3" in question for question in agent.user.questions] == [False, False]


def test_an_entry_that_only_mentions_the_update_mark_replaces_nothing():
    document = Document("## Lessons\n- Bump commits need review\n")
    assert not document.merge({"Lessons": ["Bump commits have [update] in the subject"]}).replaced
    assert document.text.endswith("review\n- Bump commits have [update] in the subject\n")


def test_where_the_state_is_on_another_file_system_a_draft_that_a_kill_left_is_used_up(repo, monkeypatch):
    def replace(draft, target):
        if draft.parent != target.parent:
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        os.rename(draft, target)

    monkeypatch.setattr(os, "replace", replace)
    repo.write({"MEMORY.md": MEMORY, ".MEMORY.md.draft": "half"})
    file.update(repo.root, "## Lessons\n- Round once")
    assert repo.read("MEMORY.md") == f"{MEMORY}\n## Lessons\n\n- Round once\n"
    assert sorted(os.listdir(repo.root)) == [".git", "MEMORY.md"]


SECTIONED = st.dictionaries(st.sampled_from(SECTIONS), st.lists(ENTRY, unique=True, max_size=4))


@given(st.text("a -*#`\r\n\ufeff\u2028"))
def test_any_text_is_given_back_as_it_came(text):
    assert Document(text).text == text


@given(SECTIONED)
def test_entries_that_are_shown_to_the_model_read_back_the_same(held):
    assert entries_in(f"Here:\n```\n{rendered(held)}\n```") == {name: held.get(name, []) for name in SECTIONS}


@given(SECTIONED, SECTIONED)
def test_condensing_leaves_exactly_the_shorter_entries_and_all_of_the_users_own_text(held, shorter):
    sections = (f"## {name}\n" + "".join(f"- {text}\n" for text in texts) for name, texts in held.items())
    before, after = "# Ours\n\nProse.\n\n", "\n## Team\n\n- run tests\n"
    document = Document(before + "".join(sections) + after)
    document.condense(shorter)
    now = document.entries()
    assert all(sorted(now.get(name, [])) == sorted(shorter.get(name, [])) for name in SECTIONS)
    assert document.text.startswith(before)
    assert after in document.text
