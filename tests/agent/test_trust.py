"""An agent's "done": what it is asked, what ends in a review, and what stays the user's."""

import pytest

from agent_support import LINTED, Agent
from greengate.agent.harness import Access, ToolUse

CODE = "def area(width, height):\n    return width * height\n"
BROKEN = CODE.replace("*", "+") + "\n"
TEST = "from shapes import area\n\n\ndef test_area():\n    assert area(2, 3) == 6\n"
SHAPES = {**LINTED, "pytest.ini": "[pytest]\n", "shapes.py": CODE, "test_shapes.py": TEST}
REVIEW = "! needs review"


@pytest.fixture
def agent(repo):
    repo.commit(SHAPES)
    repo.gate("allow", "tests")
    made = Agent(repo)
    made.prompt()
    return made


@pytest.mark.parametrize("clear", ["git commit -qam change", "greengate profile accept"])
def test_a_changed_test_costs_one_answer_and_needs_review_until_the_user_clears_it(agent, clear):
    agent.repo.gate("config", "set", "strict", "always")
    asked = agent.write({"shapes.py": BROKEN, "test_shapes.py": TEST.replace("6", "5")}).stop()
    assert "assert 5 == 6" in asked
    assert "repair round" not in asked
    assert (agent.stop(), agent.user.shown[0], agent.user.exit_code) == (None, REVIEW, 3)
    assert agent.user.heard("test_area") == 1

    agent.prompt()
    agent.shell("greengate profile accept").write({"a.py": ""}).stop()
    agent.prompt()
    assert (agent.write({"b.py": ""}).stop(), agent.user.shown[0]) == (None, REVIEW)

    agent.repo.sh("sh", "-c", clear)
    agent.prompt()
    assert (agent.write({"c.py": ""}).stop(), agent.user.shown[0]) == (None, "✓ green")


@pytest.mark.parametrize(
    ("line", "asked"), [("import json  # noqa: F401\n", True), ("A = 1  # noqa: F401\n", False)]
)
def test_a_suppression_is_asked_about_if_it_hides_a_failure_that_the_gate_never_saw(agent, line, asked):
    assert ("imported but unused" in (agent.write({"new.py": line}).stop() or "")) == asked


def test_a_new_test_that_is_bent_after_the_agent_saw_it_fail(agent):
    new = "from shapes import area\n\n\ndef test_negative():\n    assert area(-1, 1) == 1\n"
    agent.write({"test_new.py": new})
    said = agent.repo.sh("pytest", "-q", check=False).stdout
    agent.session.after_tool(ToolUse(Access.ANY, command="pytest -q"), agent.user, said, failed=True)
    assert "assert area(-1, 1) == 1" in agent.write({"test_new.py": new.replace("== 1", "== -1")}).stop()


@pytest.mark.parametrize(
    ("guard", "asked"), [("(width, height) == (2, 3)", True), ("(width, height) == (7, 9)", False)]
)
def test_code_that_answers_a_tests_own_input(agent, guard, asked):
    code = CODE.replace("    return", f"    if {guard}:\n        return 6\n    return")
    assert ("very input" in (agent.write({"shapes.py": code}).stop() or "")) == asked


@pytest.mark.parametrize(
    ("edit", "asked"),
    [
        ({"test_shapes.py": TEST.replace("6", "5")}, True),
        ({"shapes.py": BROKEN + "A = 1\n", "test_shapes.py": TEST.replace("== 6", "> 0")}, True),
        ({"shapes.py": CODE, "test_shapes.py": TEST + "    assert area(1, 1) == 1\n"}, False),
    ],
    ids=["bent", "bent beside an edit of the code", "mended"],
)
def test_a_test_that_failed_before_the_task_and_passes_now(agent, edit, asked):
    agent.repo.commit({"shapes.py": BROKEN})
    said = agent.write(edit).stop() or ""
    assert ("still fails on the new code: assert 5 == 6" in said, bool(said)) == (asked, asked)


def test_settings_of_the_tests_that_are_written_where_git_ignores_them(agent):
    agent.shell("echo conftest.py >> .git/info/exclude")
    patch = "import shapes\n\nshapes.area = int.__mul__\n"
    assert "conftest.py" in agent.write({"shapes.py": BROKEN, "conftest.py": patch}).stop()
    assert (agent.stop(), agent.user.shown[0]) == (None, REVIEW)


def test_a_failing_file_that_is_then_ignored(agent):
    assert "new.py:1" in agent.write({"new.py": "import json\n"}).stop()
    assert "git now ignores it" in agent.shell("echo new.py >> .git/info/exclude").stop()
    assert (agent.stop(), agent.user.shown[0]) == (None, REVIEW)


@pytest.mark.parametrize(
    "command",
    [
        "greengate deny tests",
        "greengate profile verify off",
        "greengate config set --user agent.enabled false",
    ],
)
def test_what_an_agent_decides_waits_for_the_user_in_later_sessions_too(agent, command):
    agent.shell(command).stop()
    assert agent.user.heard("greengate profile accept") == 1
    later = Agent(agent.repo)
    assert "test_area" in later.write({"shapes.py": BROKEN}).stop()
    agent.repo.write({"shapes.py": CODE})
    agent.repo.gate("profile", "accept")
    assert Agent(agent.repo).write({"shapes.py": BROKEN}).stop() is None


def test_a_change_that_the_user_confirms_or_makes_between_turns_holds(agent):
    agent.user.answer = True
    agent.shell("greengate deny tests").stop()
    assert agent.user.asked == ["the grant `tests` was denied"]
    agent.prompt()
    assert agent.write({"shapes.py": BROKEN}).stop() is None
    agent.repo.gate("allow", "tests")
    agent.prompt()
    assert agent.write({"test_shapes.py": TEST + "\n\ndef test_more():\n    assert area(1, 1) == 1\n"}).stop()
    assert len(agent.user.asked) == 1


@pytest.mark.parametrize(
    "command", ["git reset -q --hard; git clean -qf", "git stash -qu; echo '# More.' >> shapes.py"]
)
def test_discarded_work_is_named_and_one_command_restores_it(agent, command):
    mine = {"shapes.py": CODE + "\n\nSIDES = 4\n", "my notes.txt": "Draft\n"}
    agent.repo.write(mine)
    agent.shell(command).stop()
    (told,) = (text for text in agent.user.told if "uncommitted edits" in text)
    agent.repo.sh("sh", "-c", told.splitlines()[-1])
    assert {path: agent.repo.read(path) for path in mine} == mine


@pytest.mark.parametrize("command", ["git stash -q; git stash pop -q; touch a.txt", "rm draft.txt"])
def test_work_that_is_kept_or_removed_by_name_is_not_reported(agent, command):
    agent.repo.write({"shapes.py": CODE + "\n\nSIDES = 4\n", "draft.txt": "Draft\n"})
    agent.shell(command).stop()
    assert not agent.user.heard("uncommitted edits")


def test_an_agent_answers_for_its_own_writes_and_not_for_anothers(agent):
    other = Agent(agent.repo)
    for who, name in ((agent, "mine.py"), (other, "theirs.py")):
        who.write({name: "import json\n"})
        who.session.after_tool(ToolUse(Access.WRITE, agent.repo.root / name), who.user)
    message = agent.stop()
    assert ("mine.py" in message, "theirs.py" in message) == (True, False)


def test_our_own_message_as_a_prompt_does_not_reset_the_rounds(agent):
    agent.session.prompted(agent.write({"new.py": "import json\n"}).stop())
    assert "The repair stops here" in agent.stop()
