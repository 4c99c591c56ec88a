import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_support import Agent
from greengate.agent.harness import Harness
from greengate.agent.memory import file
from greengate.agent.memory.document import SECTIONS, Document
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
    with pytest.raises(GreengateError, match="no project"):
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
