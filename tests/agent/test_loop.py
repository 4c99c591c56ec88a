import shutil

import pytest

from agent_support import FAILING_TEST, LINTED, TESTED, Agent
from greengate.agent import worktrees
from greengate.agent.harness import Access, ToolUse
from greengate.store import marks
from pi_support import until
from projects import own_check


@pytest.fixture
def agent(repo):
    repo.commit(LINTED)
    return Agent(repo)


def configured(repo, settings, files=LINTED, **user):
    repo.commit({**files, "greengate.toml": settings})
    return Agent(repo, **user)


def test_a_new_failure_goes_back_with_its_fix_and_log_and_a_green_stop_adds_no_turn(agent):
    lines = agent.write({"new.py": "import os\n"}).stop().split("\n")
    assert lines[0].startswith("[verification] Your change broke ruff (repair round 1 of 3)")
    assert lines[1].startswith("new.py:1:8:")
    assert "--fix" in lines[2]
    assert lines[3].startswith("Log of ruff")
    assert "summary of the whole task" in lines[-1]
    assert "1 of 3" in agent.user.shown[0]
    assert "new.py:1" in agent.user.shown[1][0]
    assert agent.write({"new.py": "A = 1\n"}).stop() is None
    assert agent.user.shown == ("✓ green", [])


def test_a_long_list_of_failures_is_cut_to_about_forty_lines(agent):
    message = agent.write({"new.py": "".join(f"print(name{n})\n" for n in range(200))}).stop()
    assert len(message.split("\n")) <= 40
    assert "168 more" in message


def test_rounds_are_bounded_and_then_the_user_is_told(agent):
    said = [agent.write({"new.py": f"print({name})\n"}).stop() for name in "abcde"]
    assert ["repair round" in text.split("\n")[0] and "broke" in text for text in said[:4]] == [1, 1, 1, 0]
    assert "do not claim success" in said[3]
    assert said[4] is None
    assert agent.user.heard("still fails") == 1
    assert agent.user.exit_code == 0


@pytest.mark.parametrize(
    ("second", "why"), [("import os\n", "changed nothing"), ("\nimport os\n", "same failures came back")]
)
def test_a_round_without_progress_ends_the_repair(agent, second, why):
    agent.write({"new.py": "import os\n"}).stop()
    assert why in agent.write({"new.py": second}).stop()
    assert agent.stop() is None


def test_what_a_task_left_red_keeps_later_ones_from_showing_green_until_it_is_fixed(agent):
    for name in ("a.py", "b.py"):
        agent.write({name: "import os\n"})
        while agent.stop():
            pass
        agent.prompt()
    assert agent.write({"a.py": "import os\nA = 1\n", "b.py": ""}).stop() is None
    assert agent.user.told[-1].startswith("What the agent broke in an earlier task still fails.\n  a.py:1")
    assert agent.user.shown[0] == "✗ red"
    assert agent.write({"a.py": "A = 1\n"}).stop() is None
    assert (agent.user.shown, agent.user.heard("earlier task")) == (("✓ green", []), 1)


def test_max_rounds_can_be_set(repo):
    agent = configured(repo, "[agent]\nmax_rounds = 0\n")
    assert "no repair round is left" in agent.write({"new.py": "import os\n"}).stop()


def test_a_shell_edit_counts_once_committed_and_the_users_errors_do_not(agent, repo):
    repo.write({"mine.py": "import json\n"})
    message = agent.shell("echo 'import os' >new.py && git add -A && git commit -qm more").stop()
    assert "new.py:1" in message
    assert "mine.py" not in message


@pytest.mark.parametrize("made_before", [True, False])
def test_an_edit_in_another_work_tree_is_checked_there(agent, repo, made_before):
    make = "git worktree add -q ../other"
    if made_before:
        repo.sh("sh", "-c", f"{make} && echo 'import json' >../other/mine.py")
    message = agent.shell(
        f"{'true' if made_before else make} && cd ../other && echo 'import os' >new.py"
    ).stop()
    assert "../other/new.py:1" in message
    assert "mine.py" not in message


@pytest.mark.parametrize("in_repository", [True, False])
def test_a_repository_that_the_agent_makes_in_its_folder_is_checked(repo, in_repository):
    repo.commit(LINTED)
    (repo.scratch / "empty").mkdir()
    repo.at(repo.scratch / "template").write(LINTED)
    agent = Agent(repo if in_repository else repo.at(repo.scratch / "empty"))
    assert "\napp/old.py:1" in agent.shell("cp -r ../template app && git init -q app").stop()
    assert agent.write({"app/old.py": ""}).stop() is None
    agent.prompt()
    assert "\napp/new.py:1" in agent.write({"app/new.py": "import os\n"}).stop()


def test_a_work_tree_is_found_through_each_cd_and_after_a_long_text(agent, repo):
    repo.git("worktree", "add", "-q", "--detach", "../my tree")
    text = " ".join(f"word{number}" for number in range(500))
    assert "new.py:1" in agent.shell(f"echo {text}; cd .. && cd my\\ tree && echo 'import os' >new.py").stop()


def test_a_work_tree_that_cannot_be_checked_hides_no_failure_of_another_and_is_not_green(agent, repo):
    repo.sh("sh", "-c", "git worktree add -q ../other && echo 'oops = 1' >../other/greengate.toml")
    assert "new.py:1" in agent.write({"../other/a.py": "", "new.py": "import os\n"}).stop()
    assert agent.write({"new.py": "A = 1\n"}).stop() is None
    assert (agent.user.shown[0], agent.user.heard("unverified")) == ("? unverified", 1)


def test_a_command_that_outlasts_its_task_does_not_make_the_users_errors_the_agents(agent, repo):
    repo.write({"mine.py": "import json\n"})
    agent.session.after_tool(ToolUse(Access.ANY, command="sleep 9"), agent.user)
    assert agent.stop() is None


def test_what_a_switch_of_branch_brings_is_not_the_agents(agent, repo):
    repo.git("switch", "-qc", "theirs")
    repo.write({"theirs.py": "import json\n"})
    repo.git("add", "-A")
    repo.sh("git", "commit", "-qm", "theirs", GIT_COMMITTER_DATE="1700000000 +0000")
    repo.git("switch", "-q", "main")
    message = agent.shell("git switch -q theirs && echo 'import os' >new.py").stop()
    assert "new.py:1" in message
    assert "theirs.py" not in message


@pytest.mark.parametrize(
    "command",
    ["ls", "git add -A", "git add -A && git commit -qm x", "echo more >>README.md"],
)
def test_a_turn_that_changed_no_code_runs_no_check(agent, repo, command):
    repo.write({"mine.py": "import json\n"})
    calls = repo.spy("ruff")
    agent.read("old.py")
    assert agent.shell(command).stop() is None
    assert (calls(), agent.user.told) == ([], [])


def test_an_aborted_task_is_checked_only_when_the_agent_takes_it_up(agent, repo):
    calls = repo.spy("ruff")
    agent.write({"new.py": "import os\n"}).session.settled(agent.user)
    assert agent.user.shown[0] == "? unverified"
    agent.prompt()
    assert agent.shell("ls").stop() is None
    assert calls() == []
    agent.prompt()
    assert "new.py:1" in agent.write({"more.py": "A = 1\n"}).stop()
    assert "new.py:1" in agent.write({"more.py": None}).stop()


def test_what_the_user_wrote_after_an_abort_is_not_the_agents(agent, repo):
    agent.write({"new.py": "A = 1\n"}).session.settled(agent.user)
    repo.write({"mine.py": "import json\n"})
    agent.prompt()
    assert agent.write({"more.py": "A = 1\n"}).stop() is None


def test_known_failures_are_told_to_the_user_once(agent):
    for number in range(2):
        assert agent.write({"old.py": f"import sys\nA = {number}\n"}).stop() is None
    assert agent.user.heard("Already failing before the agent's change: ruff (1)") == 1


def test_a_check_that_the_machine_cannot_run_is_told_once_and_stays_off_until_a_refresh(agent, repo):
    calls = repo.scratch / "calls"
    repo.shim("ruff", f'echo >>{calls}; echo "ruff: command not found" >&2; exit 127')
    assert agent.write({"a.py": "import os\n"}).stop() is None
    tried = calls.read_text()
    assert agent.write({"b.py": "import os\n"}).stop() is None
    assert (calls.read_text(), agent.user.heard("Not verified by ruff")) == (tried, 1)
    assert agent.user.shown[0] == "? unverified"
    (repo.scratch / "bin/ruff").unlink()
    repo.gate("profile", "refresh")
    assert "c.py:1" in agent.write({"c.py": "import os\n"}).stop()


def test_a_database_that_is_down_goes_to_the_user(repo):
    repo.commit(
        {
            **TESTED,
            "test_app.py": "def test_db():\n    raise ConnectionRefusedError(111, 'Connection refused')\n",
        }
    )
    agent = Agent(repo, answer=True)
    assert agent.write({"conftest.py": "A = 1\n"}).stop() is None
    assert (agent.user.shown[0], agent.user.heard("Not verified by pytest")) == ("? unverified", 1)


def test_static_checks_run_side_by_side_and_tests_one_at_a_time(repo):
    meet = "touch ../{}; until [ -e ../{} ]; do sleep 0.02; done"
    alone = "mkdir ../busy && sleep 0.1 && rmdir ../busy"
    checks = [own_check(meet.format(*pair), pair[0]) for pair in ("ab", "ba")]
    checks += [own_check(alone, name, "test") for name in "cd"]
    agent = configured(repo, "jobs = 2\ntimeout = 20\n" + "".join(checks), {}, answer=True)
    assert agent.write({"new.py": ""}).stop() is None
    assert (agent.user.shown[0], agent.user.told) == ("✓ green", [])
    assert (repo.scratch / "a").exists()


def test_a_timeout_goes_to_the_user(repo):
    agent = configured(repo, "timeout = 0.2\n")
    repo.shim("ruff", "sleep 30")
    assert agent.write({"a.py": "A = 1\n"}).stop() is None
    assert agent.user.heard("timed out") == 1


@pytest.mark.parametrize("answer", [True, False, None])
def test_a_grant_is_asked_once_and_only_an_answer_is_kept(repo, answer):
    repo.commit(TESTED)
    agent = Agent(repo, answer=answer)
    assert bool(agent.write({"test_app.py": FAILING_TEST}).stop()) == bool(answer)
    agent.write({"test_app.py": TESTED["test_app.py"] + "\n"}).stop()
    assert len(agent.user.asked) == 1
    assert "pytest" in agent.user.asked[0]
    later = Agent(repo)
    later.write({"test_app.py": TESTED["test_app.py"]}).stop()
    assert len(later.user.asked) == (answer is None)


def test_only_the_user_can_allow_tests_in_advance(repo):
    agent = configured(repo, '[agent]\nrun_tests = "allow"\n', TESTED)
    assert agent.write({"test_app.py": FAILING_TEST}).stop() is None
    repo.git("checkout", ".")
    repo.gate("config", "set", "--user", "agent.run_tests", "allow")
    assert "test_sum" in Agent(repo).write({"test_app.py": FAILING_TEST}).stop()


@pytest.mark.parametrize("line", ["profile build allow", "config set --user agent.run_build allow"])
def test_a_build_waits_for_its_own_grant(repo, line):
    agent = configured(repo, own_check("test ! -e broken", "make", "build"))
    repo.gate("allow", "commands")
    assert agent.write({"a.py": ""}).stop() is None
    assert (len(agent.user.asked), agent.user.heard("Not verified by make")) == (1, 1)
    repo.gate(*line.split())
    assert "broke make" in agent.write({"broken": ""}).stop()


def test_the_agent_cannot_change_the_terms_of_its_task(repo):
    repo.commit(TESTED)
    agent = Agent(repo)
    agent.shell("greengate config set agent.enabled false && greengate allow tests")
    agent.write({"greengate.toml": "detect = false\nignore = ['*.py']\n", "new.py": "import os\n"})
    assert "new.py:1" in agent.stop()
    assert agent.write({"greengate.toml": None, "new.py": "", "test_app.py": FAILING_TEST}).stop() is None


def test_a_project_that_the_agent_starts_is_checked(repo):
    repo.commit({"README.md": "# app\n"})
    assert "old.py:1" in Agent(repo).write(LINTED).stop()


@pytest.mark.parametrize("path", ["keys.py", "README.md"])
def test_a_secret_gets_one_follow_up_without_its_value(agent, path):
    key = "AKIA" + "Z4XW7PQM" + "K3RT5BNC"
    message = agent.write({path: f'KEY = "{key}"\n'}).stop()
    assert f"{path}:1" in message
    assert agent.stop() is None
    assert agent.user.heard("still fails") == 1
    assert key not in message + "".join(agent.user.told)


@pytest.mark.parametrize(
    ("edit", "rule"),
    [
        ({"a.test.js": "it.only('adds', () => {});\n"}, "focused-test"),
        ({"package.json": '{"dependencies": {"left-pad": "1"}}'}, "stale-lockfile"),
    ],
)
def test_a_focused_test_or_a_stale_lockfile_gets_one_follow_up(repo, edit, rule):
    repo.commit({"package.json": "{}", "package-lock.json": '{"lockfileVersion": 3, "packages": {"": {}}}'})
    agent = Agent(repo)
    assert rule in agent.write(edit).stop()
    assert agent.stop() is None


def test_deleting_a_tools_settings_does_not_drop_its_check(repo):
    agent = configured(repo, '[[checks]]\nid = "ruff"\ntimeout = 60\n')
    assert "new.py:1" in agent.write({"ruff.toml": None, "new.py": "import os\n"}).stop()


def test_a_weakening_is_challenged_only_if_it_could_hide_what_failed(agent):
    agent.write({"new.py": "import os\n"}).stop()
    assert "new.py:1" in agent.write({"new.py": "import os  # noqa: F401\n"}).stop()
    assert agent.stop() is None
    agent.write({"other.py": "import os\n"}).stop()
    assert agent.write({"other.py": "A: int = ''  # type: ignore\n"}).stop() is None
    assert "other.py:1" in agent.user.told[-1]


def test_the_review_can_be_turned_off(repo):
    agent = configured(repo, "[agent]\nreview = false\n")
    assert agent.write({"new.py": "import os  # noqa: F401\n"}).stop() is None
    assert not agent.user.heard("review")


def test_an_agent_in_a_subfolder_is_told_where_paths_start(repo):
    repo.commit({**LINTED, "sub/a.py": ""})
    message = Agent(repo.at(repo.root / "sub")).write({"new.py": "import os\n"}).stop()
    assert "\nsub/new.py:1" in message
    assert f"from {repo.root}." in message


def test_per_turn_notes_a_red_turn_once_and_costs_no_round(repo):
    agent = configured(repo, "[agent]\nper_turn = true\n")
    assert "new.py:1" in agent.write({"new.py": "def (\n"}).session.loop.turn_ended(agent.user)
    assert agent.write({"more.py": ""}).session.loop.turn_ended(agent.user) is None
    assert "round 1 of 3" in agent.stop()


@pytest.mark.parametrize(
    ("settings", "user"),
    [("enabled = false", {}), ("headless = false", {"interactive": False}), ("", {"trusted": False})],
)
def test_a_gate_that_is_off_runs_nothing(repo, settings, user):
    agent = configured(repo, f"[agent]\n{settings}\n", **user)
    calls = repo.spy("ruff")
    assert "Verification: off" in agent.prompt()
    assert agent.write({"new.py": "import os\n"}).stop() is None
    assert (calls(), agent.user.heard("not trusted")) == ([], int(not settings))


def test_strict_fails_a_run_that_ends_unverified(repo):
    agent = configured(repo, 'strict = "always"\n')
    repo.shim("ruff", "exit 127")
    agent.write({"new.py": "A = 1\n"}).stop()
    assert agent.user.exit_code == 3


def test_a_broken_configuration_leaves_the_work_unverified(repo):
    agent = configured(repo, "[agent]\nmax_round = 1\n")
    assert agent.write({"new.py": "import os\n"}).stop() is None
    assert "unverified" in agent.user.told[0]
    assert "max_rounds" in agent.user.told[0]


@pytest.mark.parametrize(("ran_before", "cached"), [(False, True), (True, True), (True, False)])
def test_a_read_warms_the_baseline_only_where_the_gate_has_run(repo, ran_before, cached):
    agent = configured(repo, f"[agent]\nbaseline_cache = {str(cached).lower()}\n")
    repo.gate("run" if ran_before else "profile")
    repo.write({"mine.py": "import json\n"})
    calls = repo.spy("ruff")
    agent.read("old.py")
    until(lambda: not agent.session.runs.warmer.is_busy)
    assert bool(calls()) == (ran_before and cached)


def test_at_most_four_projects_are_warmed(repo):
    project = {"ruff.toml": LINTED["ruff.toml"], "pyproject.toml": "[project]\nname = 'a'\n", "a.py": ""}
    repo.commit({f"{folder}/{name}": text for folder in "abcde" for name, text in project.items()})
    marks.note_run(repo.root / ".git")
    calls, agent = repo.spy("ruff"), Agent(repo)
    for folder in "abcde":
        agent.read(f"{folder}/a.py")
        until(lambda: not agent.session.runs.warmer.is_busy)
    assert len(calls()) == 4


def test_a_warming_that_the_agents_write_overtakes_excuses_nothing(agent, repo):
    marks.note_run(repo.root / ".git")
    began, written = repo.scratch / "began", repo.scratch / "written"
    wait = f"touch {began}; until [ -e {written} ]; do sleep 0.02; done"
    repo.shim("ruff", f'case "$*" in *--version*) ;; *) {wait};; esac; exec {shutil.which("ruff")} "$@"')
    agent.read("old.py")
    until(began.exists)
    agent.shell(f"echo 'import os' >>old.py && touch {written}")
    until(lambda: not agent.session.runs.warmer.is_busy)
    assert "old.py:2" in agent.stop()


def test_under_an_umbrella_each_repository_has_its_own_base(repo):
    for name in ("api", "web"):
        (repo.scratch / "all" / name).mkdir(parents=True)
        member = repo.at(repo.scratch / "all" / name)
        member.git("init", "-q")
        member.commit(LINTED)
    agent = Agent(repo.at(repo.scratch / "all"))
    assert "api/ · web/" in agent.prompt()
    assert "\nweb/new.py:1" in agent.write({"web/new.py": "import os\n"}).stop()
    assert agent.write({"web/new.py": "", "loose.py": "import os\n"}).stop() is None
    assert (agent.user.shown[0], agent.user.heard("outside them")) == ("? unverified", 1)


def test_a_plain_folder_is_unverified_once_the_agent_has_cloned_into_it(repo):
    repo.commit(LINTED)
    folder = repo.at(repo.scratch / "plain")
    folder.write(LINTED)
    agent = Agent(folder).shell("git clone -q ../project clone")
    assert agent.write({"new.py": "import os\n"}).stop() is None
    assert (agent.user.shown[0], agent.user.heard("git init")) == ("? unverified", 1)


def test_a_plain_folder_is_checked_unless_it_is_too_large(repo, monkeypatch):
    folder = repo.at(repo.scratch / "plain")
    folder.write(LINTED)
    assert "new.py:1" in Agent(folder).write({"new.py": "import os\n"}).stop()
    monkeypatch.setattr(worktrees, "PLAIN_FOLDER_FILES", 3)
    agent = Agent(folder)
    assert agent.write({"more.py": "import os\n"}).stop() is None
    assert agent.user.heard("git init") == 1
