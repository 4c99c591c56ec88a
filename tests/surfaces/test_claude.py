"""The hooks, on the JSON that Claude Code's documentation gives. The suite does not run Claude Code itself."""

import json
import re

import pytest

from agent_support import LINTED

SETTINGS = ".claude/settings.json"


def fire(repo, event, version="", **fields):
    """Run the installed hook of an event as Claude Code would, and return its answer."""
    (group,) = json.loads(repo.read(SETTINGS))["hooks"][event]
    assert not group["matcher"] or re.fullmatch(group["matcher"], fields["tool_name"])
    given = {"session_id": "abc123", "cwd": str(repo.root), "hook_event_name": event, **fields}
    command = group["hooks"][0]["command"]
    env = {"CLAUDE_PROJECT_DIR": str(repo.root), "AI_AGENT": f"claude-code_{version}_harness"}
    return json.loads(repo.sh("sh", "-c", command, stdin=json.dumps(given), **env).stdout)


@pytest.fixture
def hooked(repo):
    repo.commit(LINTED)
    repo.gate("install", "claude")
    return repo


def test_the_profile_opens_a_session_and_stop_blocks_a_bounded_number_of_times(hooked):
    opening = fire(hooked, "SessionStart", source="startup")["hookSpecificOutput"]
    assert opening["hookEventName"] == "SessionStart"
    assert opening["additionalContext"].startswith("<project_profile>")
    hooked.write({"mine.py": "import json\n"})
    assert fire(hooked, "UserPromptSubmit", prompt="go") == {}
    path = str(hooked.root / "new.py")
    assert fire(hooked, "PreToolUse", tool_name="Write", tool_input={"file_path": path, "content": ""}) == {}
    hooked.write({"new.py": "import os\n"})
    first, second, last = (fire(hooked, "Stop", stop_hook_active=bool(at)) for at in range(3))
    assert first["decision"] == second["decision"] == "block"
    assert "new.py:1" in first["reason"]
    assert "mine.py" not in first["reason"]
    assert "do not claim success" in second["reason"]
    assert list(last) == ["systemMessage"]
    assert "still fails" in last["systemMessage"]


def test_a_green_shell_edit_stops_freely(hooked):
    use = {"tool_name": "Bash", "tool_input": {"command": "echo 'A = 1' >new.py"}}
    calls = hooked.spy("ruff")
    fire(hooked, "PreToolUse", **use)
    hooked.write({"new.py": "A = 1\n"})
    fire(hooked, "PostToolUse", **use, tool_response={"stdout": ""})
    assert "decision" not in fire(hooked, "Stop", stop_hook_active=False)
    assert calls()


def test_a_work_tree_that_a_failed_command_made_is_checked(hooked):
    command = "git worktree add -q ../other && echo 'import os' >../other/new.py && false"
    hooked.sh("sh", "-c", command, check=False)
    fire(hooked, "PostToolUseFailure", tool_name="Bash", tool_input={"command": command}, error="Exit code 1")
    assert "../other/new.py:1" in fire(hooked, "Stop")["reason"]


def test_a_version_that_loads_agents_md_itself_gets_only_what_no_read_has_brought(hooked):
    hooked.commit({"AGENTS.md": "Root-rule", "src/AGENTS.md": "Read-rule", "lib/AGENTS.md": "Unread-rule"})

    def told(event, tool="", path=""):
        given = {"tool_name": tool, "tool_input": {"file_path": path}}
        return re.findall(r"[A-Z][a-z]+-rule", str(fire(hooked, event, "2-1-358", **given)))

    assert told("SessionStart") == told("PostToolUse", "Read", "src/a") == []
    assert told("PreToolUse", "Write", "src/b") == []
    assert told("PreToolUse", "Write", "lib/b") == ["Unread-rule"]
    hooked.write({"CLAUDE.md": "Other."})
    assert told("SessionStart") == ["Root-rule"]


@pytest.mark.parametrize(
    "given", ["", "[]", '{"cwd": 1}', '{"session_id": "lost", "cwd": ".", "hook_event_name": "Stop"}']
)
def test_bad_input_or_a_lost_task_never_blocks_and_is_never_silent(repo, given):
    done = repo.gate("hook", "claude", stdin=given)
    assert done.returncode == 0
    assert "unverified" in json.loads(done.stdout)["systemMessage"]


def test_install_twice_and_uninstall_keep_the_users_settings(repo):
    theirs = {"model": "é", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
    text = json.dumps(theirs, indent=4, ensure_ascii=False).replace("\n", "\r\n") + "\r\n"
    repo.write({SETTINGS: text})
    repo.gate("install", "claude")
    repo.gate("install", "claude")
    assert len(json.loads(repo.read(SETTINGS))["hooks"]["Stop"]) == 2
    assert repo.read(".claude/skills/greengate/SKILL.md").startswith("---\nname: greengate\n")
    repo.gate("uninstall", "claude")
    assert repo.read(SETTINGS) == text
    assert not (repo.root / ".claude/skills").exists()


def test_user_and_local_settings_name_the_command_in_full(repo):
    repo.gate("install", "claude", "--user", CLAUDE_CONFIG_DIR=str(repo.scratch / "claude"))
    repo.gate("install", "claude", "--local")
    for path in (repo.scratch / "claude/settings.json", repo.root / ".claude/settings.local.json"):
        assert "/greengate hook claude" in path.read_text()


@pytest.mark.parametrize("text", ["{broken", "[]", '{"hooks": {"Stop": 1}}'])
def test_settings_that_cannot_be_read_are_left_alone(repo, text):
    repo.write({SETTINGS: text})
    done = repo.gate("install", "claude")
    assert (done.returncode, repo.read(SETTINGS)) == (2, text)
    assert "settings.json cannot be read" in done.stderr


def test_it_is_given_what_it_does_not_load_itself_and_again_after_a_compaction(hooked):
    hooked.commit(
        {
            "CLAUDE.md": "See @AGENTS.md.",
            "AGENTS.md": "Imported-rule",
            ".claude/rules/own.md": "Native-rule",
            ".cursorrules": "Cursor-rule",
            "MEMORY.md": "- Remembered-fact",
            "src/AGENTS.md": "Nested-rule",
            "src/deep/CLAUDE.md": "Nested-native-rule",
            "big/AGENTS.md": "Long-rule " * 2000,
        }
    )

    def told(event, **fields):
        answer = fire(hooked, event, **fields).get("hookSpecificOutput", {})
        text = answer.get("additionalContext") or answer.get("permissionDecisionReason", "")
        assert len(text) < 10_000
        return re.findall(r"\b[A-Z][\w-]+-(?:rule|fact)|big/AGENTS.md \(", text), answer.get(
            "permissionDecision"
        )

    def on(tool, path):
        return {"tool_name": tool, "tool_input": {"file_path": str(hooked.root / path)}}

    assert told("SessionStart", source="startup") == (["Cursor-rule", "Remembered-fact"], None)
    assert told("PreToolUse", **on("Edit", "src/deep/a.py")) == (["Nested-rule"], "deny")
    assert told("PreToolUse", **on("Edit", "src/deep/a.py")) == ([], None)
    assert "Nested-rule" in told("PostToolUse", **on("Read", "src/a.py"), agent_id="sub")[0]
    assert told("PostToolUse", **on("Read", "big/a.py")) == (["big/AGENTS.md ("], None)
    assert told("SessionStart", source="compact") == (["Cursor-rule", "Remembered-fact"], None)
    assert told("PostToolUse", **on("Read", "src/a.py")) == (["Nested-rule"], None)
