import pytest

from agent_support import FAILING_TEST, LINTED, TESTED, Agent
from greengate.agent.on_demand import run_checks
from greengate.errors import GreengateError

PROJECT = {
    **TESTED,
    "pyproject.toml": '[project]\nname = "app"\nversion = "1"\ndependencies = ["flask"]\n',
    "uv.lock": "version = 1\n",
    "AGENTS.md": "Be brief.\n",
    ".cursor/rules/style.mdc": "Tabs.\n",
    "compose.yaml": "services:\n  db:\n    image: postgres:17\n",
    ".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    steps:\n      - run: ruff check .\n",
    "api_pb2.py": "",
}


@pytest.fixture
def agent(repo):
    repo.commit(TESTED)
    return Agent(repo)


def test_the_profile_describes_the_project_and_runs_nothing(repo):
    repo.commit(PROJECT)
    calls = repo.spy("ruff")
    text = repo.gate("profile").stdout
    assert text.startswith("<project_profile>\n- Project: app · at ")
    for words in (
        *(
            "Stack: Python · Flask · uv",
            "install `uv sync",
            "lint `ruff check",
            "test one `",
            "CI: GitHub Actions",
        ),
        *("db (postgres:17)", "Tests: `test_*.py`", "*_pb2.py", "AGENTS.md · .cursor/rules/"),
        "CI runs: ruff",
        "pytest only once the user allows it",
    ):
        assert words in text
    assert calls() == []
    assert len(text) < 1200


def test_the_profile_changes_with_a_manifest_and_with_nothing_else(agent, repo):
    first = agent.prompt()
    repo.write({"api_pb2.py": "", "old.py": "A = 1\n"})
    repo.gate("allow", "tests")
    assert agent.prompt() == first
    repo.write({"mypy.ini": "[mypy]\n"})
    assert "typecheck `mypy" in agent.prompt()


def test_the_profile_can_be_kept_out_of_the_prompt(agent, repo):
    repo.write({"greengate.toml": "[agent]\ninject_profile = false\n"})
    assert agent.prompt() is None


def test_set_replaces_turns_off_and_restores_a_command(agent, repo):
    agent.command('profile set test "sh run-tests.sh"')
    assert "test `sh run-tests.sh`" in agent.prompt()
    assert "test `pytest" not in agent.prompt()
    repo.gate("profile", "set", "lint", "-")
    assert "ruff" not in agent.prompt()
    agent.command("profile set lint default")
    agent.command("profile set test default")
    assert "ruff" in agent.prompt()
    assert "checks." not in repo.gate("config").stdout


def test_a_grant_from_the_user_holds_in_the_middle_of_a_task(agent):
    agent.write({"test_app.py": FAILING_TEST})
    agent.command("profile tests allow")
    assert "test_sum" in agent.stop()


@pytest.mark.parametrize(("switch", "lasts"), [("profile verify", True), ("green", False)])
def test_the_loop_is_switched_for_the_repository_or_the_session(agent, repo, switch, lasts):
    agent.command(f"{switch} off")
    assert agent.write({"a.py": "import os\n"}).stop() is None
    assert (Agent(repo).write({"b.py": "import os\n"}).stop() is None) == lasts
    agent.command(f"{switch} on")
    assert agent.write({"c.py": "import os\n"}).stop()


def test_green_resumes_a_stuck_loop(agent):
    agent.write({"new.py": "import os\n"})
    while agent.stop():
        pass
    agent.prompt()
    assert agent.shell("ls").stop() is None
    assert "round 1 of 3" in agent.command("green").to_agent


def test_green_with_no_task_runs_the_checks(agent, repo):
    repo.write({"mine.py": "import os\n"})
    assert "mine.py:1" in agent.command("green").to_user


def test_verify_shows_every_failure_of_a_tier_or_a_file(agent, repo):
    repo.write({"my file.py": "import os\n"})
    assert "old.py:1" in agent.command("verify lint").to_user
    named = agent.command('verify lint "my file.py"').to_user
    assert "my file.py:1" in named
    assert "old.py" not in named
    assert agent.command("verify cancel").to_user == "No check is running."


def test_doctor_is_the_command_lines(agent, repo):
    said = agent.command("profile doctor").to_user
    assert "ruff" in said
    assert said == repo.gate("doctor").stdout.rstrip()


def test_forget_waits_for_a_task_unless_it_was_aborted(agent):
    with pytest.raises(GreengateError, match="working on a task"):
        agent.write({"new.py": "import os\n"}).command("profile forget")
    agent.session.settled(agent.user)
    assert agent.command("profile forget").to_user.startswith("Forgot")
    assert "more.py:1" in agent.write({"more.py": "import os\n"}).stop()


def test_config_makes_the_users_file_and_lists_the_settings(agent, repo):
    assert "agent.max_rounds = 3" in agent.command("profile config").to_user
    assert (repo.scratch / "greengate/config.toml").exists()


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("profile refrsh", "Did you mean `refresh`"),
        ("profile tests", "allow, deny, ask"),
        ("profile set tset x", "Did you mean `test`"),
        ("profile set test", "`default` restores it"),
        ("green maybe", "on, off"),
        ("verify 'open", "not closed"),
        ("verify missing.py", "no such file"),
    ],
)
def test_a_mistyped_command_names_its_remedy(agent, line, remedy):
    with pytest.raises(GreengateError, match=remedy):
        agent.command(line)


def test_run_checks_reports_the_tasks_failures_and_they_count_for_the_review(agent, repo):
    repo.write({"mine.py": "import json\n"})
    said = run_checks(agent.write({"new.py": "import os\n"}).session, agent.user)
    assert "new.py:1" in said
    assert "mine.py" not in said
    assert "review" in agent.write({"new.py": "import os  # noqa\n"}).stop()


def test_run_checks_at_an_umbrella_runs_its_one_project_or_names_them(repo):
    def add(name):
        member = repo.at(repo.scratch / "all" / name)
        member.write(LINTED)
        member.git("init", "-q")
        member.commit()
        return Agent(repo.at(repo.scratch / "all"))

    agent = add("api")
    assert "old.py:1" in run_checks(agent.session, agent.user)
    agent = add("web")
    with pytest.raises(GreengateError, match="api, web"):
        run_checks(agent.session, agent.user)
    assert "/all/web:" in run_checks(agent.session, agent.user, paths=["web"])


def test_an_untrusted_project_runs_no_check_on_demand(agent):
    agent.user.trusted = False
    with pytest.raises(GreengateError, match="not trusted"):
        agent.command("verify")
