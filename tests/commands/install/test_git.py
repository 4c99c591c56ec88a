import shutil

import pytest
from shipping import BROKEN, FINE, RED, add_remote, attempt


def own_hook(repo, path, body):
    repo.write({path: f"#!/bin/sh\n{body}\n"})
    (repo.root / path).chmod(0o755)


def test_an_earlier_hook_gets_its_name_arguments_and_input_and_comes_back(repo):
    repo.commit(RED)
    add_remote(repo)
    own_hook(repo, ".git/hooks/pre-push", f'{{ echo "$(basename "$0") $1"; cat; }} >>{repo.scratch}/seen')
    old = repo.git("rev-parse", "HEAD")
    new, before = repo.commit({"a.py": BROKEN}), repo.state()
    for _ in range(2):
        repo.sh("greengate", "install", "git")
    assert "a.py:2" in attempt(repo, "push")[1]
    seen = (repo.scratch / "seen").read_text()
    assert seen == f"pre-push origin\nrefs/heads/main {new} refs/heads/main {old}\n"
    repo.sh("greengate", "uninstall", "git")
    assert repo.state() == before


def test_an_earlier_hook_can_still_refuse(repo):
    repo.commit(RED)
    repo.git("config", "core.hooksPath", "my hooks")
    own_hook(repo, "my hooks/pre-commit", "echo no; exit 1")
    repo.sh("greengate", "install", "git")
    assert (repo.root / "my hooks/pre-push").exists()
    assert attempt(repo, "commit", "--allow-empty", "-m", "change") == (False, "no\n")


@pytest.mark.parametrize(
    ("scope", "folder", "named"),
    [("--global", None, "everyones"), ("--local", ".hooks", ".hooks"), ("--local", ".husky/_", ".husky")],
)
def test_a_shared_folder_is_not_written(repo, scope, folder, named):
    repo.commit({".hooks/pre-commit": "#!/bin/sh\n", ".husky/pre-commit": "npm test\n"})
    repo.git("config", scope, "core.hooksPath", folder or repo.scratch / "everyones")
    before, done = repo.state(), repo.gate("install", "git")
    assert done.returncode == 2
    assert f'{named}/pre-push:  greengate hook pre-push "$@"' in done.stderr
    assert repo.state() == before
    assert not (repo.scratch / "everyones").exists()


@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
@pytest.mark.parametrize("framework_first", [True, False])
def test_a_frameworks_hook_runs_beside_ours(repo, framework, framework_first, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(repo.scratch / "home"))
    monkeypatch.setenv("PREK_HOME", str(repo.scratch / "home"))
    hook = "{id: theirs, name: theirs, entry: 'true', language: system}"
    repo.commit({**RED, ".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]\n"})
    if framework_first:
        repo.sh(framework, "install")
    repo.sh("greengate", "install", "git")
    repo.sh(framework, "install")
    repo.write({"a.py": FINE})
    passed, said = attempt(repo, "commit", "-am", "change")
    assert (passed, said.count("greengate: pass"), said.count("theirs..")) == (True, 1, 1), said
    repo.write({"a.py": BROKEN})
    assert not attempt(repo, "commit", "-am", "change")[0]
    repo.sh("greengate", "uninstall", "git")
    assert attempt(repo, "commit", "-am", "change")[0]


def test_a_hook_says_what_to_do_when_greengate_is_gone(repo):
    repo.commit(RED)
    repo.sh(copy := shutil.copy(shutil.which("greengate"), repo.scratch / "bin"), "install", "git")
    (repo.scratch / "bin/git").symlink_to(shutil.which("git"))
    repo.sh("rm", copy)
    passed, said = attempt(repo, "commit", "--allow-empty", "-m", "change", PATH=str(repo.scratch / "bin"))
    assert not passed
    assert "greengate is no longer installed" in said


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_lines_added_to_our_hook_are_never_lost(repo, command):
    repo.sh("greengate", "install", "git")
    repo.write({".git/hooks/pre-push": repo.read(".git/hooks/pre-push").replace("unset", "./mine\nunset")})
    before, done = repo.state(), repo.gate(command, "git")
    assert (done.returncode, "pre-push was edited" in done.stderr, repo.state()) == (2, True, before)


def test_a_hook_that_links_to_another_comes_back_as_a_link(repo):
    own_hook(repo, ".git/hooks/pre-commit", "true")
    (link := repo.root / ".git/hooks/pre-merge-commit").symlink_to("pre-commit")
    before = repo.state()
    for command in ("install", "install", "uninstall"):
        repo.sh("greengate", command, "git")
    assert (link.is_symlink(), repo.state()) == (True, before)


def test_a_broken_link_does_not_take_the_place_of_a_kept_hook(repo):
    own_hook(repo, ".git/hooks/pre-commit.before-greengate", "./mine")
    (repo.root / ".git/hooks/pre-commit").symlink_to("gone")
    assert repo.gate("install", "git").returncode == 2
    assert "./mine" in repo.read(".git/hooks/pre-commit.before-greengate")
