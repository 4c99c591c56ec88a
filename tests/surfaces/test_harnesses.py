"""The other harnesses' settings and replies. tests/toolchains/test_harnesses.py drives the real programs."""

import json

import pytest

from agent_support import LINTED
from greengate.surfaces.harnesses.entries import HARNESSES
from projects import own_check


@pytest.mark.parametrize("name", [name for name in HARNESSES if name != "claude"])
def test_install_twice_and_uninstall_keep_the_rest_of_the_file(repo, name):
    entry = HARNESSES[name]
    theirs = {"version": 1, "theme": "dark", "hooks": {entry.events["Stop"][0]: [{"command": "say done"}]}}
    repo.write({entry.file: json.dumps(theirs)})
    said = [repo.gate("install", name).stdout for _ in range(2)]
    assert entry.trust in said[0]
    assert len(json.loads(repo.read(entry.file))["hooks"][entry.events["Stop"][0]]) == 2
    repo.gate("uninstall", name)
    assert json.loads(repo.read(entry.file)) == theirs


@pytest.mark.parametrize("name", HARNESSES)
def test_removing_our_hooks_is_a_loosened_check(repo, name):
    repo.gate("install", name)
    repo.commit(LINTED)
    repo.gate("uninstall", name)
    assert [(each["rule"], each["path"]) for each in repo.run().findings()] == [
        ("loosened-check", HARNESSES[name].file)
    ]


@pytest.mark.parametrize("installed", ["cursor", "claude", "claude cursor"])
def test_cursor_is_sent_back_once_whichever_settings_it_reads(repo, installed):
    for name in installed.split():
        repo.gate("install", name)
    repo.commit(LINTED)

    def fire(event, **fields):
        given = {
            "conversation_id": "c",
            "workspace_roots": [str(repo.root)],
            "hook_event_name": event,
            **fields,
        }
        done = (repo.gate("hook", name, stdin="\ufeff" + json.dumps(given)) for name in installed.split())
        return [answer for each in done if (answer := json.loads(each.stdout).get("followup_message"))]

    fire("preToolUse", tool_name="Shell", tool_input={"command": "true"})
    repo.write({"new.py": "import os\n"})
    (message,) = fire("stop", status="completed")
    assert "new.py:1" in message
    assert fire("stop", status="aborted") == []


def test_a_check_does_not_see_that_an_agent_runs_it(repo):
    repo.commit({"greengate.toml": own_check("! env | grep -E '^(AI_AGENT|CLAUDECODE)='")})
    repo.write({"a.txt": ""})
    assert repo.run(AI_AGENT="pi", CLAUDECODE="").check("own")["status"] == "passed"


@pytest.mark.parametrize(("code", "offered"), [("import os\n", True), ("A = missing\n", False)])
def test_a_fix_is_offered_only_for_what_the_tool_can_fix(repo, code, offered):
    repo.commit(LINTED)
    repo.write({"new.py": code})
    assert bool(repo.run().check("ruff")["fix"]) == offered


def test_the_profile_gives_the_path_and_the_remote_without_its_password(repo):
    repo.commit(LINTED)
    repo.git("remote", "add", "origin", "https://me:" + "hunter2@example.com/shop.git")
    assert (
        f"at {repo.root} · remote https://example.com/shop.git · under 100 files"
        in repo.gate("profile").stdout
    )


@pytest.mark.parametrize(
    ("files", "remote"),
    [({".circleci/config.yml": ""}, "git@github.com:a/b"), ({}, "git@gitlab.com:a/b")],
)
def test_init_picks_the_ci_system_from_the_repository(repo, files, remote):
    repo.commit(LINTED | files)
    assert repo.gate("init", "--ci", "--print").returncode == (0 if files else 2)
    repo.git("remote", "add", "origin", remote)
    expected = repo.gate("init", "--ci", "circleci" if files else "gitlab", "--print").stdout
    assert repo.gate("init", "--ci", "--print").stdout == expected != ""
