"""The extension in the real pi. The loop's own logic is tested in tests/agent."""

import json
import os
import shutil
import signal
import sys

import pytest

from agent_support import FAILING_TEST, LINTED, TESTED
from pi_support import call, scripted_pi, until, write
from support import PROJECT

BREAK, MEND = write("new.py", "import os\n"), write("new.py", "A = 1\n")
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def pi(repo):
    repo.commit({**LINTED, "AGENTS.md": "Be brief.\n"})
    with scripted_pi(repo) as made:
        made.install()
        yield made
        until(lambda: not made.processes())


def hanging_check(pi):
    """Returns a function that says whether the check is running."""
    pi.repo.shim("ruff", 'case "$*" in *--version*) echo ruff 1.0;; *) sleep 600;; esac')
    return lambda: "sleep 600 " in pi.processes().values()


def test_a_break_is_repaired_under_a_stable_profile_and_the_summary_is_printed(pi):
    pi.env["GREENGATE_DEBUG"] = "1"
    done = pi.print(
        BREAK, "Done.", MEND, "Fixed.", call("run_checks", tier="lint"), "Fine.", prompts=["a", "b"]
    )
    assert (done.returncode, done.stdout) == (0, "Fine.\n")
    _, repair, _ = pi.model.heard("user")
    assert repair.startswith("[verification]")
    assert "new.py:1" in repair
    (system,) = pi.model.heard("system")
    assert pi.model.heard("system", 0) == [system]
    assert "<project_profile>\n- Project" in system
    assert "AGENTS.md (loaded)" in system
    assert "skills/greengate/SKILL.md" in system
    assert pi.model.heard("tool")[-1].endswith("greengate: pass")
    assert '"agent_end"' in next(pi.repo.scratch.rglob("trace-*.jsonl")).read_text()


def test_in_json_mode_a_strict_run_that_ends_red_fails_and_says_so_on_stderr(pi):
    pi.repo.commit({"greengate.toml": 'strict = "always"\n[agent]\nper_turn = true\n'})
    done = pi.print(write("new.py", "def (\n"), "Done.", "No.", "It fails.", options=["--mode", "json"])
    assert all(map(json.loads, done.stdout.splitlines()))
    assert done.returncode == 1
    assert "still fails" in done.stderr
    assert ["For your information" in text for text in pi.model.heard("user")] == [False, True, False, False]


def test_a_confirmation_is_answered_over_rpc_and_green_resumes_the_loop(pi):
    pi.repo.commit(TESTED)
    repair = write("test_app.py", TESTED["test_app.py"] + "\n")
    with pi.rpc(write("test_app.py", FAILING_TEST), "Done.", "No.", "It fails.", repair, "Fixed.") as rpc:
        rpc.send("prompt", message="go")
        question = rpc.wait_for(method="confirm")
        assert "pytest" in question["message"]
        rpc.send("extension_ui_response", id=question["id"], confirmed=True)
        rpc.wait_for(type="agent_settled")
        assert rpc.shown("setStatus", "statusText")[-1] == "greengate ✗ red"
        assert "test_sum" in rpc.shown("setWidget", "widgetLines")[-1][0]
        rpc.prompt("/green")
        assert rpc.shown("setStatus", "statusText")[-1] == "greengate ✓ green"
        assert rpc.shown("setWidget", "widgetLines")[-1] is None
    assert len(rpc.shown("confirm", "id")) == 1
    assert "allows it" not in pi.repo.gate("profile").stdout


def test_a_message_typed_during_the_check_costs_the_agent_no_round(pi):
    began, typed = pi.repo.scratch / "began", pi.repo.scratch / "typed"
    pi.repo.shim(
        "ruff", f'touch {began}; until [ -e {typed} ]; do sleep 0.05; done; exec {shutil.which("ruff")} "$@"'
    )
    with pi.rpc(BREAK, "Done.", "Noted.", MEND, "Fixed.") as rpc:
        rpc.send("prompt", message="go")
        until(began.exists)
        rpc.send("follow_up", message="Also this.")
        rpc.wait_for(type="response", command="follow_up")
        typed.touch()
        rpc.wait_for(type="agent_settled")
    (repair,) = (text for text in pi.model.heard("user") if "[verification]" in text)
    assert "round 1 of 3" in repair
    assert rpc.shown("setStatus", "statusText")[-1] == "greengate ✓ green"


@needs_proc
def test_an_abort_or_a_cancel_ends_the_check_and_a_killed_pi_leaves_nothing(pi):
    is_checking = hanging_check(pi)
    with pi.rpc(BREAK, "Done.") as rpc:
        rpc.send("prompt", message="go")
        until(is_checking)
        rpc.send("abort")
        rpc.wait_for(type="agent_settled")
        until(lambda: not is_checking())
        assert len(pi.model.requests) == 2
        rpc.send("prompt", message="/verify lint")
        until(is_checking)
        rpc.send("prompt", message="/verify cancel")
        until(lambda: not is_checking())
        rpc.send("prompt", message="/verify")
        until(is_checking)
        rpc.process.kill()


@needs_proc
def test_a_child_killed_in_a_check_is_told_once_and_pi_goes_on(pi):
    is_checking = hanging_check(pi)
    with pi.rpc(BREAK, "Done.", MEND, "Again.") as rpc:
        rpc.send("prompt", message="go")
        until(is_checking)
        os.kill(min(pid for pid, line in pi.processes().items() if "hook pi" in line), signal.SIGKILL)
        rpc.wait_for(type="agent_settled")
        rpc.prompt("more")
    (told,) = rpc.shown("notify", "message")
    assert "unverified" in told
    assert pi.repo.read("new.py") == "A = 1\n"


def test_a_missing_command_is_told_once_and_fails_a_strict_run(pi):
    (pi.folder / "greengate/launcher.json").unlink()
    folders = pi.env["PATH"].split(os.pathsep)
    pi.env["PATH"] = os.pathsep.join(each for each in folders if not shutil.which("greengate", path=each))
    pi.env["GREENGATE_STRICT"] = "always"
    done = pi.print(BREAK, "Done.")
    assert (done.returncode, done.stdout, done.stderr.count("unverified")) == (3, "Done.\n", 1)


def test_the_repository_is_a_pi_package_and_a_second_copy_stays_idle(pi):
    pi.repo.sh("pi", "install", PROJECT, **pi.env)
    pi.print(BREAK, "Done.", MEND, "Fixed.")
    assert len(pi.model.heard("user")) == 2
    pi.repo.sh("greengate", "uninstall", "pi", **pi.env)
    assert "<project_profile>" in pi.print(prompts=["/profile"]).stderr


def test_an_outdated_copy_is_renewed_and_a_new_session_is_served(pi):
    skill = pi.folder / "greengate/skills/greengate/SKILL.md"
    current = skill.read_text()
    skill.write_text(f"{current}Old advice.\n")
    with pi.rpc(BREAK, "Done.") as rpc:
        rpc.send("new_session")
        rpc.wait_for(type="response", command="new_session")
        rpc.prompt("go")
    assert "new.py:1" in pi.model.heard("user")[1]
    assert skill.read_text() == current


def test_install_twice_and_uninstall_keep_the_users_settings(pi):
    path = pi.folder / "settings.json"
    path.write_text('{\n\t"theme": "dark",\n\t"packages": [\n\t\t"./mine"\n\t]\n}\n')
    before = path.read_text()
    pi.install()
    pi.install()
    assert json.loads(path.read_text())["packages"] == ["./mine", "./greengate"]
    pi.repo.sh("greengate", "uninstall", "pi", **pi.env)
    assert path.read_text() == before
    assert not (pi.folder / "greengate").exists()


def test_an_install_for_one_project_gates_it(pi):
    pi.repo.sh("greengate", "uninstall", "pi", **pi.env)
    pi.repo.sh("greengate", "install", "pi", "--local", **pi.env)
    assert str(pi.repo.scratch) not in pi.repo.read(".pi/settings.json")
    pi.print(write("new.py", "import os\n"), "Done.", write("new.py", ""), "Repaired.")
    assert "new.py:1" in pi.model.heard("user")[-1]


def test_an_old_pi_is_named_at_the_install(pi):
    pi.repo.shim("pi", "echo 0.86.1")
    assert "needs pi 0.87 or newer" in pi.install().stderr
