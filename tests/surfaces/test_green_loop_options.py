"""pi-green-loop's command line, which `check` still takes."""

from agent_support import LINTED


def test_check_since_checks_the_commits_after_a_ref(repo):
    repo.commit(LINTED)
    repo.commit({"new.py": "import os\n"})
    done = repo.gate("check", "--since", "HEAD~1", "--format", "agent")
    assert (done.returncode, "new.py:1" in done.stdout, "old.py:1" in done.stdout) == (1, True, False)
