import re
import subprocess

import pytest

from agent_support import LINTED, Agent
from greengate.errors import GreengateError


def id_in(text):
    return re.search(r"note (\w{6})", text)[1]


def test_notes_are_listed_injected_shared_by_worktrees_and_removed(repo):
    repo.commit(LINTED)
    repo.git("worktree", "add", "-q", "../linked")
    before, agent = repo.state(), Agent(repo)
    mine = id_in(agent.command('profile note "Start Docker"').to_user)
    its = id_in(agent.call("remember", text="Generate\nfirst", evidence="tsc failed"))
    expected = f"- Notes: (user {mine}) Start Docker · (agent {its}) Generate first — evidence: tsc failed"
    assert Agent(repo.at(repo.scratch / "linked")).prompt().endswith(expected)
    assert re.match(rf"1\. \d{{4}}-\d\d-\d\d \(user {mine}\)", agent.command("profile notes").to_user)
    assert agent.user.heard("saved a note: Generate first") == 1
    assert agent.command("profile notes rm 2").to_user == "Removed: Generate first"
    assert agent.command("profile notes clear").to_user == "Removed 1 note."
    assert "1 added by the agent" in agent.command("profile history").to_user
    assert repo.state() == before


def test_an_agent_has_25_notes_and_what_does_not_fit_is_counted(repo):
    agent = Agent(repo)
    stable = agent.prompt()
    for number in range(25):
        agent.call("remember", text=f"Fact {number:02} " + "x" * 60, evidence="seen")
    with pytest.raises(GreengateError, match="25 notes"):
        agent.call("remember", text="One more", evidence="seen")
    assert agent.prompt() == stable
    agent.command("profile note The user's")
    *shown, rest = agent.prompt().partition("- Notes: ")[2].split(" · ")
    assert shown[0].endswith("The user's")
    assert 1100 < len(" · ".join(shown)) <= 1200
    assert rest.startswith(f"{26 - len(shown)} more")
    agent.command("profile notes rm 1")
    repo.write({"greengate.toml": "[agent]\nmax_notes_chars = 0"})
    assert "- Notes: 25 more" in agent.prompt()


def test_the_users_note_is_safe_from_the_agent_outside_a_dream(repo):
    agent = Agent(repo)
    first, second = (id_in(agent.command(f"profile note {text}").to_user) for text in "AB")
    assert repo.gate("notes", "rm", "--agent", first).returncode == 2
    assert all(word in agent.command("profile dream").to_agent for word in (first, "overrides", "History"))
    agent.call("forget_note", id=first)
    agent.prompt()
    with pytest.raises(GreengateError, match="written by the user"):
        agent.call("forget_note", id=second)


def test_an_agent_removes_a_note_by_its_id_and_not_by_a_number_that_may_have_shifted(repo):
    agent = Agent(repo)
    agent.call("remember", text="A fact", evidence="seen")
    with pytest.raises(GreengateError, match="no note `1`"):
        agent.call("forget_note", id="1")


def test_a_note_takes_the_place_of_its_repetition_and_never_of_one_whose_id_would_be_the_same(repo):
    agent = Agent(repo)
    texts = ("Fact 792", "Fact 1177", "FACT 1177")
    first, second, again = (agent.command(f"profile note {text}").to_user.split()[-1][:-1] for text in texts)
    assert (second[:-1], again) == (first, second)
    assert len(agent.command("profile notes").to_user.splitlines()) == 2


def test_a_session_says_that_the_notes_were_set_aside(repo):
    repo.gate("notes", "add", "A fact")
    (repo.scratch / "greengate/state/state.db").write_bytes(b"damaged" * 100)
    agent = Agent(repo)
    agent.prompt()
    assert agent.user.heard("state.db.damaged-") == 1


def test_a_secret_or_a_claim_without_evidence_is_refused(repo):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kLm"
    done = repo.gate("notes", "add", "Log in", "--evidence", secret)
    assert (done.returncode, "secret" in done.stderr, secret in done.stderr) == (2, True, False)
    with pytest.raises(GreengateError, match="evidence"):
        Agent(repo).call("remember", text="A guess", evidence=" ")
    assert "no notes" in repo.gate("notes").stdout


def test_the_sleep_pass_flags_a_path_that_is_gone_and_an_override_that_is_now_detected(repo):
    repo.commit({**LINTED, "scripts/seed": ""})
    agent = Agent(repo)
    agent.command("profile note Run scripts/seed, see old.py:3 and/or https://example.com/a.html on Node.js")
    assert "stale" not in agent.prompt()
    agent.command("profile set lint ruff check --no-fix .")
    repo.write({"scripts/seed": None})
    agent = Agent(repo)
    assert "[may be stale: scripts/seed no longer exists]" in agent.prompt()
    agent.prompt()
    assert agent.user.heard("may be stale") == agent.user.heard("`/profile set lint default`") == 1


@pytest.mark.parametrize("allowed", [True, False])
def test_a_repair_message_asks_for_a_note_unless_agent_notes_are_off(repo, allowed):
    repo.commit({**LINTED, "greengate.toml": f"[agent]\nagent_notes = {str(allowed).lower()}"})
    agent = Agent(repo)
    assert ("`remember`" in agent.write({"new.py": "import os\n"}).stop()) == allowed
    assert (repo.gate("profile", "dream").returncode == 0) == allowed


def test_eight_writers_at_once_lose_nothing_and_cannot_pass_the_limit(repo):
    agent = Agent(repo)
    for number in range(19):
        agent.call("remember", text=f"Fact {number}", evidence="seen")
    argv = ["greengate", "notes", "add", "--agent", "--evidence", "seen"]
    writers = [
        subprocess.Popen([*argv, word], cwd=repo.root, stderr=subprocess.DEVNULL) for word in "abcdefgh"
    ]
    assert sorted(writer.wait(60) for writer in writers) == [0] * 6 + [2] * 2
    assert len(agent.command("profile notes").to_user.splitlines()) == 25
