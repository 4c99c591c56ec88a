"""Real commits and pushes through the plain git hooks."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from shipping import BROKEN, FINE, RED, add_remote, attempt

from projects import own_check


@pytest.fixture
def hooked(repo):
    repo.commit(RED)
    repo.sh("greengate", "install", "git")
    return repo


@pytest.fixture
def pushing(hooked):
    add_remote(hooked)
    hooked.git("switch", "-qc", "topic")
    return hooked


def commit(repo, *argv, **env):
    return attempt(repo, "commit", "-qm", "change", *argv, **env)


def test_a_good_commit_says_one_line_and_imports_nothing_heavy(hooked):
    hooked.write({"old.py": "import sys\n\nB = 1\n"})
    assert commit(hooked, "-a") == (True, "greengate: pass (1 known from before)\n")
    hooked.write({"a.py": FINE})
    _, said = commit(hooked, "-a", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split("|")[-1].strip() for line in said.splitlines()}
    assert "greengate.surfaces.git_hooks" in imported
    assert not imported & {"click", "pydantic", "rich", "yaml"}


@pytest.mark.parametrize(("staged", "unstaged"), [(BROKEN, FINE), (FINE, BROKEN)])
def test_the_staged_half_is_checked(hooked, staged, unstaged):
    hooked.write({"a.py": staged})
    hooked.git("add", "a.py")
    hooked.write({"a.py": unstaged})
    assert commit(hooked)[0] == (staged == FINE)
    assert hooked.read("a.py") == unstaged


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_hook_that_is_ended_leaves_everything_as_it_was(repo, how):
    os.mkfifo(started := repo.scratch / "started")
    repo.commit({"greengate.toml": own_check(f"echo >{started}; sleep 60"), "a.txt": "1"})
    repo.write({"a.txt": "2"})
    repo.git("add", "a.txt")
    repo.write({"a.txt": "3"})
    before = repo.state(), (repo.root / "a.txt").stat().st_mtime_ns
    with subprocess.Popen(["greengate", "hook", "pre-commit"], cwd=repo.root) as hook:
        started.read_text()
        hook.send_signal(how)
    assert hook.returncode != 0
    assert (repo.state(), (repo.root / "a.txt").stat().st_mtime_ns) == before


def test_a_check_in_a_linked_worktree_cannot_reach_the_repository(repo):
    script = f"cd {repo.scratch} && git init -q other && cd other && git commit -q --allow-empty -m own"
    repo.commit({"greengate.toml": own_check(script), "a.txt": "1"})
    repo.git("worktree", "add", "-q", "../linked")
    linked, config = repo.at(repo.scratch / "linked"), repo.read(".git/config")
    linked.sh("greengate", "install", "git")
    linked.write({"a.txt": "2"})
    assert commit(linked, "-a") == (True, "greengate: pass\n")
    assert repo.at(repo.scratch / "other").git("log", "--format=%s") == "own"
    assert (repo.read(".git/config"), linked.git("log", "--format=%s")) == (config, "change\nchange")


def test_a_first_commit_counts_every_failure(repo):
    repo.sh("greengate", "install", "git")
    repo.write(RED)
    repo.git("add", "-A")
    passed, said = commit(repo)
    assert not passed
    assert "old.py:1" in said


def test_partial_commits_and_amends_are_checked_alone(hooked):
    hooked.write({"a.py": FINE, "b.py": BROKEN})
    hooked.git("add", "b.py")
    assert commit(hooked, "a.py")[0]
    assert commit(hooked, "--amend", "--only")[0]
    assert not commit(hooked, "--amend")[0]
    assert not commit(hooked, "-a")[0]


def test_unusual_indexes_give_a_normal_verdict(repo):
    shutil.rmtree(repo.root / ".git")
    repo.git("init", "-q", "--object-format=sha256")
    repo.commit({**RED, "away/test_b.py": "def test_b():\n    assert 1\n"})
    repo.git("update-index", "--index-version=4")
    repo.git("sparse-checkout", "set", "--sparse-index", "here")
    repo.sh("greengate", "install", "git")
    repo.write({"a.py": FINE, "later.py": BROKEN})
    repo.git("add", "-N", "later.py")
    repo.git("add", "a.py")
    assert commit(repo) == (True, "greengate: pass\n")


@pytest.mark.parametrize("flags", [(), ("--no-commit",)])
@pytest.mark.parametrize("clash", [False, True])
def test_a_merge_answers_only_for_what_neither_side_had(repo, flags, clash):
    repo.commit({**RED, "a.py": "import os\n" + "\n" * 9 + "A = 1\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit({"theirs.py": "import json\n", "a.py": "import os\n" + "\n" * 9 + "A = os.sep\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"a.py": "\n" * 9 + "A = 1\n"} if clash else {"b.py": FINE})
    repo.sh("greengate", "install", "git")
    passed, said = attempt(repo, "merge", "-q", "--no-edit", *flags, "topic")
    if flags:
        passed, said = commit(repo)
    assert (passed, "greengate: " in said, "a.py:10" in said, "theirs" in said) == (
        not clash,
        True,
        clash,
        False,
    )


def test_a_commit_within_a_rebase_is_checked_from_where_it_lands(hooked):
    hooked.git("switch", "-qc", "topic")
    hooked.commit({"a.py": FINE})
    hooked.git("switch", "-q", "main")
    hooked.commit({"a.py": "A = 3\n", "theirs.py": "import json\n"})
    assert not attempt(hooked, "rebase", "main", "topic")[0]
    assert not commit(hooked, "-a")[0]
    hooked.write({"a.py": FINE})
    assert commit(hooked, "-a")[0]


def test_one_check_can_be_skipped_and_the_review_still_runs(hooked):
    hooked.write({"a.py": BROKEN})
    assert commit(hooked, "-a", GREENGATE_SKIP="ruff") == (True, "greengate: pass (skipped ruff)\n")
    hooked.write({"a.py": 'KEY = "' + "AKIA" + 'Q7RZ4XW2MJ5TN3BK"\n'})
    passed, said = commit(hooked, "-a", GREENGATE_SKIP="ruff")
    assert not passed
    assert "secret" in said


def test_an_editors_bare_path_finds_the_projects_tool_or_warns(hooked):
    (hooked.scratch / "bin/git").symlink_to(shutil.which("git"))
    bare = str(hooked.scratch / "bin")
    hooked.write({"a.py": FINE})
    passed, said = commit(hooked, "-a", PATH=bare)
    assert passed
    assert "ruff is not installed" in said
    assert "warning: this commit goes ahead" in said
    hooked.write({"a.py": BROKEN, "greengate.toml": 'strict = "always"\n'})
    hooked.git("add", "-A")
    assert not commit(hooked, PATH=bare)[0]
    hooked.sh(sys.executable, "-m", "venv", "--without-pip", ".venv")
    (hooked.root / ".venv/bin/ruff").symlink_to(shutil.which("ruff"))
    assert "a.py:2" in commit(hooked, PATH=bare)[1]


def test_a_new_branch_is_checked_from_its_fork_though_another_is_checked_out(pushing):
    pushing.commit({"a.py": BROKEN})
    pushing.commit({"b.py": FINE})
    pushing.git("switch", "-q", "main")
    passed, said = attempt(pushing, "push", "-q", "origin", "topic")
    assert (passed, "a.py:2" in said, "old.py" in said) == (False, True, False)


def test_deletions_and_tags_of_what_is_there_check_nothing(pushing):
    pushing.git("tag", "-am", "one", "v1")
    pushing.git("tag", "file", "HEAD:a.py")
    assert attempt(pushing, "push", "-q", "origin", "topic", "v1", "file") == (True, "")
    assert attempt(pushing, "push", "-q", "origin", ":topic") == (True, "")


def test_each_pushed_commit_is_checked_once(pushing):
    pushing.commit({"a.py": FINE})
    pushing.git("branch", "twin")
    pushing.commit({"a.py": BROKEN})
    pushing.git("tag", "-am", "two", "v2")
    pushing.git("reset", "-q", "--hard", "twin")
    passed, said = attempt(pushing, "push", "-q", "origin", "topic", "twin", "v2")
    assert (passed, said.count("greengate: pass"), said.count("greengate: fail")) == (False, 1, 1)
    assert "refs/tags/v2:" in said


@pytest.mark.parametrize("verb", [("rebase",), ("merge", "--no-verify", "--no-edit")])
def test_a_push_is_not_blamed_for_what_it_took_from_the_remote(pushing, verb):
    pushing.commit({"mine.py": "import os\n"})
    pushing.git("switch", "-q", "main")
    pushing.commit({"theirs.py": "import json\n"})
    pushing.git("push", "-q", "--no-verify", "origin", "main", "topic")
    pushing.git("switch", "-q", "topic")
    pushing.git(*verb, "main")
    passed, said = attempt(pushing, "push", "-qfn", "origin", "topic")
    assert (passed, "greengate: pass" in said) == (True, True), said
    pushing.commit({"a.py": BROKEN})
    assert not attempt(pushing, "push", "-qf", "origin", "topic")[0]
    assert pushing.gate("hook", "pre-push").returncode == 1


def test_a_pushed_root_commit_counts_every_failure(hooked):
    hooked.git("init", "-q", "--bare", "../remote.git")
    passed, said = attempt(hooked, "push", "-q", "../remote.git", "main")
    assert not passed
    assert "old.py:1" in said


def test_a_push_runs_the_tests_once_they_are_allowed(pushing):
    pushing.commit({"greengate.toml": own_check("! grep -Hn 2 a.py", kind="test"), "a.py": FINE})
    assert attempt(pushing, "push", "-qn", "origin", "topic")[0]
    pushing.sh("greengate", "allow", "tests")
    assert not attempt(pushing, "push", "-q", "origin", "topic")[0]


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        (["pre-commit", "--tier=lnt"], "`lint`"),
        (["pre-commit", "--skip"], "--skip=…"),
        (["pre-push", "x"], "refs"),
    ],
)
def test_wrong_usage_is_explained(hooked, argv, said):
    done = hooked.gate("hook", *argv, stdin="nonsense\n")
    assert done.returncode == 2
    assert said in done.stderr
