"""Repositories and git settings that are unusual, and each get the usual verdict."""

import os
import shutil

import pytest

from projects import GREP, RUFF
from support import BINS

SEARCH_PATH = os.pathsep.join([*map(str, BINS), os.environ["PATH"]])


def assert_usual_verdicts(repo, *argv):
    repo.write({"old.txt": "above\nBAD old\n"})
    assert repo.run(*argv).places("known") == [("old.txt", 2)]
    repo.write({"old.txt": "above\nBAD old\nBAD new\n"})
    assert repo.run(*argv).places() == [("old.txt", 3)]


SETTINGS = {
    "index version 4": ["index.version=4"],
    "split index": ["core.splitIndex=true"],
    "autocrlf": ["core.autocrlf=input", "core.safecrlf=true"],
    "bent output": [
        *("color.ui=always", "diff.noprefix=true", "diff.external=false", "diff.interHunkContext=9"),
        *("diff.renames=copies", "status.showUntrackedFiles=no", "status.branch=true", "core.abbrev=5"),
        *("diff.ignoreSubmodules=all", "commit.gpgSign=true", "core.quotePath=true", "status.showStash=true"),
    ],
}


@pytest.mark.parametrize("name", SETTINGS)
def test_git_settings(repo, name):
    repo.commit(GREP)
    for setting in SETTINGS[name]:
        repo.git("config", "--global", *setting.split("="))
    (repo.root / ".git/index").unlink()
    repo.git("reset", "-q")
    assert_usual_verdicts(repo)


def test_sha256(repo):
    shutil.rmtree(repo.root / ".git")
    repo.git("init", "-q", "--object-format=sha256")
    repo.commit(GREP)
    assert_usual_verdicts(repo)


def test_reftable(repo):
    shutil.rmtree(repo.root / ".git")
    if repo.sh("git", "init", "-q", "--ref-format=reftable", check=False).returncode:
        pytest.skip("reftable needs git 2.45")
    repo.git("config", "--global", "init.defaultRefFormat", "reftable")
    repo.commit(GREP)
    assert_usual_verdicts(repo)


def test_crlf_checkouts(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.commit({**RUFF, "a.py": "import os\r\n"})
    repo.write({"a.py": "x = 1\r\nimport os\r\nimport sys\r\n"})
    assert repo.run().places() == [("a.py", 3)]


def test_a_shallow_clone_with_a_detached_head(repo):
    repo.commit()
    repo.commit(GREP)
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), "../clone")
    clone = repo.at(repo.scratch / "clone")
    clone.git("checkout", "-q", "--detach")
    assert_usual_verdicts(clone)
    done = clone.gate("run", "--base", "HEAD~1")
    assert (done.returncode, "shallow" in done.stderr) == (2, True)


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_partial_clone(repo, index):
    """Files outside the cone are not deletions, and none is fetched."""
    repo.commit({**GREP, "far/pyproject.toml": "[tool.ruff]\n", "far/test_a.py": "def test_a(): ...\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", repo.root.as_uri(), "../clone")
    clone = repo.at(repo.scratch / "clone")
    clone.git("sparse-checkout", "reapply", index)
    assert_usual_verdicts(clone)
    clone.git("add", "-u")
    run = clone.run("--staged")
    assert [each["path"] for each in run.findings()] == ["old.txt"]


def test_intent_to_add_is_not_staged(repo):
    repo.commit(GREP)
    repo.write({"new.txt": "BAD\n", "other.txt": "fine\n"})
    repo.git("add", "-N", "new.txt")
    repo.git("add", "other.txt")
    assert (repo.run("--staged").code, repo.run().code) == (0, 1)


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_counts(repo, flag):
    repo.commit(GREP)
    repo.git("update-index", flag, "old.txt")
    assert_usual_verdicts(repo)


def test_the_staged_half_of_a_file_is_judged_alone(repo):
    repo.commit(GREP)
    for staged, unstaged, code in (("BAD\n", "fine\n", 1), ("fine\n", "BAD\n", 0)):
        repo.write({"new.txt": staged})
        repo.git("add", "-A")
        repo.write({"new.txt": unstaged})
        assert repo.run("--staged").code == code


def test_a_conflict_is_named(repo):
    repo.commit(GREP)
    repo.git("switch", "-qc", "topic")
    repo.commit({"a.txt": "theirs\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"a.txt": "ours\n"})
    repo.git("merge", "topic", check=False)
    assert "conflict" in repo.gate("run", "--staged").stderr
    assert [each["rule"] for each in repo.run().findings()] == ["conflict-marker"]


def test_an_edit_inside_a_submodule_counts(repo):
    inner = repo.at(repo.scratch / "inner")
    inner.root.mkdir()
    inner.git("init", "-q")
    inner.commit({"a.txt": "BAD old\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.root.as_uri(), "sub")
    repo.commit({**GREP, "check.sh": "! grep -Hn BAD sub/*.txt\n"})
    repo.write({"new.txt": ""})
    assert repo.run().check("own")["status"] == "known"
    repo.write({"new.txt": None, "sub/b.txt": "BAD new\n"})
    assert repo.run().places() == [("sub/b.txt", 1)]


def test_a_filtered_file_reaches_the_mirror_as_the_work_tree_has_it(repo):
    """As with LFS, what git holds is a pointer, and the filter that would fetch the content is not run."""
    repo.git("config", "--global", "filter.store.clean", "cksum")
    repo.git("config", "--global", "filter.store.smudge", f"touch {repo.scratch}/fetched; cat")
    repo.commit({**GREP, ".gitattributes": "big.txt filter=store\n", "big.txt": "BAD big\n"})
    repo.write({"new.txt": "fine\n"})
    assert repo.run().places("known") == [("big.txt", 1), ("old.txt", 1)]
    assert not (repo.scratch / "fetched").exists()


@pytest.mark.skipif(not shutil.which("git-lfs", path=SEARCH_PATH), reason="git-lfs is not installed")
def test_lfs_files(repo):
    repo.git("lfs", "install", "--skip-repo")
    repo.git("lfs", "track", "big*.txt")
    repo.commit({**GREP, "big.txt": "BAD big\n"})
    assert repo.git("show", "HEAD:big.txt").startswith("version https://git-lfs")
    repo.write({"new.txt": "fine\n"})
    assert repo.run().places("known") == [("big.txt", 1), ("old.txt", 1)]
    repo.write({"big-2.txt": "BAD too\n"})
    assert repo.run().places() == [("big-2.txt", 1)]
    repo.write({"big-2.txt": None, "big.txt": "BAD big\nfine\n"})
    assert repo.run("--no-cache").places("known") == [("big.txt", 1), ("old.txt", 1)]
    shutil.rmtree(repo.root / ".git/lfs/objects")
    assert repo.run("--no-cache").places("undecided") == [("big.txt", 1), ("old.txt", 1)]


@pytest.mark.parametrize("name", ["a b.py", "-a.py", "a\nb.py", "é.py", "@a.py", ":(x).py", "a\\b.py"])
def test_odd_file_names(repo, name):
    repo.commit({**RUFF, name: "import os\n"})
    repo.write({name: "import os\nimport sys\n"})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([(name, 2)], [(name, 1)])


def test_a_name_that_is_not_utf8(repo):
    name = os.fsdecode(b"caf\xe9.txt")
    repo.commit({**GREP, name: "BAD\n"})
    repo.write({name: "BAD\nBAD again\n"})
    assert repo.run().places() == [(name, 2)]
    assert "caf\\xe9.txt:2" in repo.gate("run").stdout


def test_a_first_commit_and_a_folder_without_git_have_no_base(repo):
    repo.write(GREP)
    assert repo.run().places() == [("old.txt", 1)]
    shutil.rmtree(repo.root / ".git")
    run = repo.run()
    assert (run.places(), run.data["base"]) == ([("old.txt", 1)], None)
    assert sorted(os.listdir(repo.root)) == sorted(GREP)


def test_what_is_left_out_is_named(repo):
    repo.commit(GREP)
    repo.git("init", "-q", "nested")
    with open(repo.root / "huge.bin", "wb") as huge:
        huge.truncate(65 << 20)
    repo.write({"new.txt": "", "node_modules/a/b.json": "{"})
    done = repo.gate("run")
    assert (done.returncode, "huge.bin" in done.stdout, "nested/" in done.stdout) == (0, True, True)


def test_source_that_is_too_large_to_judge_is_no_pass(repo):
    repo.commit(GREP)
    with open(repo.root / "huge.json", "wb") as huge:
        huge.truncate(65 << 20)
    done = repo.gate("run")
    assert (done.returncode, "huge.json. `git add` it" in done.stdout) == (3, True)
    assert repo.run("--staged").data["notes"] == []
    repo.gate("config", "set", "ignore", '["huge.json"]')
    assert repo.gate("run").returncode == 0


def test_a_cache_inside_the_repository_is_no_part_of_it(repo):
    repo.commit(GREP)
    repo.write({"new.txt": "fine\n"})
    run = repo.run(GREENGATE_HOME=str(repo.root / ".cache/greengate"), TMPDIR=str(repo.scratch))
    assert (run.code, run.data["notes"]) == (0, [])


def test_lines_are_followed_through_a_large_file_with_many_edits(repo):
    lines = [f"line {number} of some ordinary text\n" for number in range(30_000)]
    repo.commit({**GREP, "old.txt": "".join(lines) + "BAD old\n"})
    lines[::2] = ["other\n"] * 15_000
    repo.write({"old.txt": "BAD new\n" + "".join(lines) + "BAD old\n"})
    run = repo.run()
    assert (run.places(), run.places("known")) == ([("old.txt", 1)], [("old.txt", 30_002)])
