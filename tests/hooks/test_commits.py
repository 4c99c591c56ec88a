"""Real commits: their messages, and the fixes that go into them."""

import pytest

TEXT = "".join(f"line {n}\n" for n in range(9))
TICKET = '[[checks]]\nid = "ticket"\nkind = "message"\ncommand = "grep -q SHOP- {files}"\n'
FIXER = """fix_on_commit = true
[[checks]]
id = "words"
paths = ["*.txt"]
command = "! grep -Hn teh {files}"
fix = "sed -i s/teh/the/ {files}"
"""


def commit(repo, *options, message="fix: SHOP-1"):
    done = repo.sh("git", "commit", "-m", message, *options, check=False)
    return done.returncode == 0, done.stdout + done.stderr


def test_migrating_from_pre_commit_keeps_its_hooks_under_the_baseline(repo, config):
    repo.commit({**config("words", "subject"), "a.txt": "teh\n"})
    repo.sh("pre-commit", "install", "-t", "pre-commit", "-t", "commit-msg")
    assert "2 kept, 0 changed, 0 lost" in repo.gate("migrate", "--allow", "hooks").stdout
    assert "hook-impl" not in repo.read(".git/hooks/pre-commit") + repo.read(".git/hooks/commit-msg")
    repo.write({"a.txt": "teh\nmore\n"})
    assert "Begin with fix:" in commit(repo, "-a", message="more")[1]
    assert commit(repo, "-a")[0]
    repo.write({"a.txt": "teh\nmore\nteh\n"})
    assert not commit(repo, "-a")[0]


def test_a_message_check_counts_from_the_commit_that_adds_it(repo):
    repo.commit({"greengate.toml": "review_only = true\n"})
    repo.gate("install", "git")
    assert commit(repo, "--allow-empty", message="anything")[0]
    repo.write({"greengate.toml": TICKET})
    assert not commit(repo, "-a", message="anything")[0]
    assert commit(repo, "-a")[0]


def test_ci_checks_the_message_of_each_commit_since_the_base(repo, config, either_runner):
    base = repo.commit({**config("subject"), "greengate.toml": TICKET}, "old and wrong")
    no_prefix = repo.commit({"a.txt": "1\n"}, "SHOP-1")
    no_ticket = repo.commit({"a.txt": "2\n"}, "fix: it")
    repo.commit({"a.txt": "3\n"}, "fix: SHOP-2")
    done = repo.gate("ci", "--base", base, "--allow", "hooks")
    assert (done.returncode, done.stdout.count("is refused")) == (1, 2), done.stdout
    assert no_prefix[:10] in done.stdout
    assert no_ticket[:10] in done.stdout


@pytest.fixture
def fixing(repo):
    repo.commit({"greengate.toml": FIXER, "a.txt": TEXT, "b.txt": "teh\n"})
    repo.gate("install", "git")
    repo.write({"a.txt": TEXT + "teh end\n"})


@pytest.mark.parametrize("how", ["-a", "a.txt"])
def test_the_fix_is_committed_and_nothing_is_left_over(repo, fixing, how):
    passed, said = commit(repo, how)
    assert passed, said
    assert "Fixed and staged a.txt" in said
    assert (repo.read("a.txt"), repo.read("b.txt")) == (TEXT + "the end\n", "teh\n")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("edited", "kept"),
    [("teh draft\n" + TEXT + "teh end\n", "teh draft\n" + TEXT + "the end\n"), (TEXT + "teh ending\n",) * 2],
    ids=["apart", "overlapping"],
)
def test_unstaged_edits_are_kept_and_not_committed(repo, fixing, edited, kept):
    repo.git("add", "a.txt")
    repo.write({"a.txt": edited})
    assert commit(repo)[0]
    assert (repo.git("show", "HEAD:a.txt"), repo.read("a.txt")) == (TEXT + "the end", kept)


def test_a_fixer_that_is_killed_halfway_changes_nothing(repo, fixing):
    repo.write({"greengate.toml": FIXER.replace("sed -i s/teh/the/ {files}", ": >a.txt; kill -9 $$")})
    passed, said = commit(repo, "-a")
    assert (passed, repo.read("a.txt")) == (False, TEXT + "teh end\n")
    assert "Nothing was fixed" in said


def test_fix_runs_the_hooks_and_not_the_tests(repo, config):
    suite = '[[checks]]\nid = "suite"\nkind = "test"\ncommand = "false"\n'
    repo.commit({**config("trim"), "greengate.toml": suite, "old.txt": "old \n"})
    repo.write({"a.txt": "new \n"})
    repo.gate("allow", "hooks", "tests")
    done = repo.gate("fix")
    assert (done.returncode, repo.read("a.txt"), repo.read("old.txt")) == (0, "new\n", "old \n"), done.stdout
