"""`greengate ci` in real clones, with the variables that each system sets."""

import json
import os
import shutil

import pygments
import pytest
from shipping import BROKEN, FINE, RED

from greengate.commands.ci.systems import SYSTEMS
from projects import MYPY

ZEROS = "0" * 40


@pytest.fixture(autouse=True)
def in_no_system(monkeypatch):
    prefixes = (*SYSTEMS, "SYSTEM_PULLREQUEST", "BUILD_", "CIRCLE", "BITBUCKET", "CHANGE_", "GIT_PREVIOUS")
    for name in [name for name in os.environ if name.startswith(prefixes)]:
        monkeypatch.delenv(name)


@pytest.fixture
def commits(repo):
    """A topic that breaks a.py and then does something else, and a main that has moved on."""
    repo.git("config", "uploadpack.allowFilter", "true")
    made = {"root": repo.commit(RED), "fork": repo.commit({"b.py": FINE})}
    repo.git("switch", "-qc", "topic")
    repo.commit({"a.py": BROKEN, "old.py": "import sys\n\nB = 1\n"})
    repo.commit({"c.py": FINE})
    made["topic"] = repo.commit({"d.py": FINE})
    repo.git("switch", "-q", "main")
    made["main"] = repo.commit({"theirs.py": "import json\n"})
    repo.git("switch", "-qc", "merged")
    repo.git("merge", "-q", "--no-edit", "topic")
    repo.git("switch", "-q", "main")
    return made


def clone(repo, branch, *options, name="clone"):
    repo.git("clone", "-q", f"--branch={branch}", *options, repo.root.as_uri(), f"../{name}")
    return repo.at(repo.scratch / name)


def github(repo, event):
    (repo.scratch / "event").write_text(json.dumps({"repository": {"default_branch": "main"}, **event}))
    files = {"GITHUB_EVENT_PATH": "event", "GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary"}
    return {"GITHUB_ACTIONS": "true", **{name: str(repo.scratch / file) for name, file in files.items()}}


def pull_request(base, head):
    return {"pull_request": {"base": {"ref": "main", "sha": base}, "head": {"sha": head}}}


def run_ci(repo, *argv, **env):
    """The exit code, the base, and the files with new findings."""
    done = repo.gate("ci", "--format=json", *argv, **env)
    data = json.loads(done.stdout)
    new = sorted({each["path"] for each in data["findings"] if each["state"] == "new"})
    return done.returncode, data["base"] and data["base"]["commit"], new


@pytest.mark.parametrize(
    "variables",
    [
        "GITLAB_CI=true CI_MERGE_REQUEST_DIFF_BASE_SHA={fork}",
        f"GITLAB_CI=true CI_COMMIT_BEFORE_SHA={ZEROS} CI_COMMIT_REF_NAME=topic CI_DEFAULT_BRANCH=main",
        "TF_BUILD=True SYSTEM_PULLREQUEST_TARGETBRANCH=refs/heads/main",
        "CIRCLECI=true CIRCLE_BRANCH=topic",
        "BITBUCKET_BUILD_NUMBER=1 BITBUCKET_PR_DESTINATION_BRANCH=main",
        "BUILDKITE=true BUILDKITE_PULL_REQUEST_BASE_BRANCH=main",
        "JENKINS_URL=x CHANGE_TARGET=main",
        "TRAVIS=true TRAVIS_PULL_REQUEST=1 TRAVIS_BRANCH=main",
        "TRAVIS=true TRAVIS_PULL_REQUEST=false TRAVIS_BRANCH=topic TRAVIS_COMMIT_RANGE={fork}...{topic}",
    ],
)
def test_each_system_finds_the_fork_from_a_clone_of_one_commit(repo, commits, variables):
    job = clone(repo, "topic", "--depth=1")
    refs = job.git("for-each-ref")
    env = dict(pair.split("=") for pair in variables.format(**commits).split())
    assert run_ci(job, **env) == (1, commits["fork"], ["a.py"])
    assert job.git("for-each-ref") == refs


@pytest.mark.parametrize(
    ("branch", "event", "base"),
    [
        ("merged", lambda at: pull_request(at["root"], at["topic"]), "main"),
        ("topic", lambda at: pull_request(at["main"], at["topic"]), "fork"),
        ("merged", lambda at: {"merge_group": {"base_sha": at["main"]}}, "main"),
        ("topic", lambda at: {"ref": "refs/heads/topic", "before": ZEROS}, "fork"),
        ("topic", lambda at: {"ref": "refs/heads/topic", "before": "1" * 40}, "fork"),
        ("topic", lambda at: {"ref": "refs/heads/topic", "before": at["main"]}, "fork"),
        ("topic", lambda at: {"ref": "refs/heads/main", "before": at["fork"]}, "fork"),
        ("merged", lambda at: {"ref": "refs/heads/merged", "before": at["fork"]}, "fork"),
        ("topic", lambda at: {"ref": "refs/heads/topic"}, "fork"),
        ("merged", lambda at: {"ref": "refs/heads/main"}, "main"),
    ],
    ids=["test merge", "head", "queue", "new", "lost", "forced", "push", "took main", "manual", "scheduled"],
)
def test_githubs_events(repo, commits, branch, event, base):
    job = clone(repo, branch, "--depth=1")
    assert run_ci(job, **github(job, event(commits))) == (1, commits[base], ["a.py"])


def test_a_clone_is_deepened_no_further_than_it_must(repo):
    repo.commit(RED)
    base = [repo.commit() for _ in range(4)][-1]
    head = repo.commit({"a.py": BROKEN})
    job = clone(repo, "main", "--depth=1")
    assert run_ci(job, **github(job, pull_request(base, head))) == (1, base, ["a.py"])
    assert int(job.git("rev-list", "--count", "HEAD")) < int(repo.git("rev-list", "--count", "HEAD"))


@pytest.mark.parametrize("option", ["--filter=blob:none", "--filter=tree:0", "--single-branch"])
def test_a_partial_clone_gets_the_bases_files(repo, commits, option):
    assert run_ci(clone(repo, "topic", option), "--base=origin/main") == (1, commits["fork"], ["a.py"])


def test_a_checkout_of_another_user_is_trusted(repo, commits):
    job = clone(repo, "topic", "--depth=1")
    assert run_ci(job, "--base=HEAD~3") == (1, commits["fork"], ["a.py"])
    assert run_ci(job, "--base=HEAD~3", GIT_TEST_ASSUME_DIFFERENT_OWNER="1") == (1, commits["fork"], ["a.py"])


def test_a_base_out_of_reach_is_incomplete_in_the_chosen_format(repo, commits):
    job = clone(repo, "topic", "--depth=1")
    job.git("remote", "set-url", "origin", "../gone")
    done = job.gate("ci", **github(job, pull_request(commits["main"], commits["topic"])))
    assert (done.returncode, done.stdout[:2], "fetch-depth: 0" in done.stdout) == (3, "::", True)
    assert "status=incomplete" in (job.scratch / "output").read_text()
    done = job.gate("ci", "--format=json", GITLAB_CI="true", CI_MERGE_REQUEST_DIFF_BASE_SHA=commits["fork"])
    assert (json.loads(done.stdout)["status"], "GIT_DEPTH" in done.stdout) == ("incomplete", True)


def test_a_checkout_of_the_target_is_no_pass(repo, commits):
    done = repo.gate("ci", **github(repo, pull_request(commits["fork"], commits["topic"])))
    assert (done.returncode, "pull_request_target" in done.stdout) == (3, True)


def test_an_unknown_system_needs_a_base(repo, commits):
    done = repo.gate("ci", CI="true")
    assert (done.returncode, "--base" in done.stderr) == (2, True)
    assert run_ci(repo, "--all") == (1, None, ["old.py", "theirs.py"])


def test_many_findings_are_capped_counted_and_kept(repo):
    base = repo.commit(RED)
    head = repo.commit({f"new{number}.py": "import os\n" for number in range(400)})
    done = repo.gate("ci", "--output=sarif=../out.sarif", **github(repo, pull_request(base, head)))
    assert (done.returncode, done.stdout.count("::error "), "390 more" in done.stdout) == (1, 10, True)
    outputs = dict(line.split("=") for line in (repo.scratch / "output").read_text().splitlines())
    assert (outputs["status"], outputs["new"], os.path.isfile(outputs["sarif"])) == ("fail", "400", True)
    assert "new399" in (repo.scratch / "summary").read_text()


def test_a_linter_that_cannot_start_is_incomplete_and_a_change_cannot_excuse_that(repo):
    repo.commit({**MYPY, "mypy.ini": "[mypy]\nplugins = absent_plugin\n", "a.py": "A = 1\n"})
    repo.commit({"a.py": FINE, "greengate.toml": 'strict = "never"\n'})
    done = repo.gate("ci", "--base=HEAD^")
    assert (done.returncode, "absent_plugin" in done.stdout) == (3, True)
    repo.commit({"a.py": "A = 3\n"})
    assert repo.gate("ci", "--base=HEAD^").returncode == 0


def test_the_default_branchs_results_decide_a_dependency_update_elsewhere(repo):
    before = repo.commit({**MYPY, "requirements.txt": "pygments==1.0\n", "old.py": 'A: int = ""\n'})
    base = repo.commit({"logo.svg": "<svg/>\n"})
    assert run_ci(repo, **github(repo, {"ref": "refs/heads/main", "before": before})) == (0, before, [])
    repo.git("switch", "-qc", "update")
    head = repo.commit({"requirements.txt": f"pygments=={pygments.__version__}\n"})
    job, home = clone(repo, "update", name="another place"), repo.scratch / "another home"
    env = {**github(job, pull_request(base, head)), "GREENGATE_HOME": str(home)}
    env |= {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}  # So that the base cannot be installed.
    assert run_ci(job, **env)[0] == 3
    shutil.rmtree(home)
    shutil.move(repo.scratch / "greengate/cache/results", home / "cache/results")
    assert run_ci(job, **env) == (0, base, [])


def test_a_check_that_has_its_record_is_not_run_for_another(repo):
    project = {
        "pyproject.toml": "[project]\n[tool.pytest.ini_options]\n",
        "test_a.py": "def test_a():\n    assert 1\n",
    }
    repo.commit({f"{folder}/{name}": text for folder in ("idle", "busy") for name, text in project.items()})
    calls, counts = repo.spy("pytest"), []
    for name in ("busy/one.py", "busy/two.py"):
        repo.commit({name: ""})
        assert run_ci(repo, CIRCLECI="true", CIRCLE_BRANCH="main")[0] == 0
        counts.append(len(calls()))
    assert counts == [2, 3]


def test_a_merge_that_the_job_made_itself_is_checked_from_the_target(repo, commits):
    job = clone(repo, "topic", "--depth=4")
    job.git("pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
    assert run_ci(job, JENKINS_URL="x", CHANGE_TARGET="main") == (1, commits["main"], ["a.py"])


def gitlab(**variables):
    given = {"DEFAULT_BRANCH": "main", "COMMIT_REF_NAME": "main", **variables}
    return {"GITLAB_CI": "true", **{f"CI_{name}": value for name, value in given.items()}}


@pytest.mark.parametrize(
    ("start", "options", "before", "known"),
    [
        ("develop", ["--depth=1"], ZEROS, True),
        ("develop", [], "", True),
        ("release/2", [], "", True),
        ("colleague", [], ZEROS, True),
        ("colleague", [], "", False),  # It may as well have left this one.
    ],
)
def test_a_branch_is_judged_from_the_branch_that_it_left(repo, start, options, before, known):
    root = repo.commit(RED)
    repo.git("switch", "-qc", start)
    fork = repo.commit({"theirs.py": "import json\n"})
    repo.commit({"later.py": FINE})
    repo.git("switch", "-qc", "topic", fork)
    repo.commit({"a.py": BROKEN})
    repo.commit({"b.py": FINE})
    repo.git("branch", "same-commit")
    event = github(repo, {"ref": "refs/heads/topic", "before": before})
    wanted = (1, fork, ["a.py"]) if known else (1, root, ["a.py", "theirs.py"])
    assert run_ci(clone(repo, "topic", *options), **event) == wanted


@pytest.mark.parametrize(("source", "before"), [("parent_pipeline", "root"), ("schedule", None)])
def test_gitlab_names_the_commit_before_a_push_to_a_child_pipeline_too(repo, commits, source, before):
    variables = gitlab(PIPELINE_SOURCE=source, COMMIT_BEFORE_SHA=commits.get(before, ZEROS))
    assert run_ci(repo, **variables) == (1, commits[before or "fork"], ["theirs.py"])


def test_a_merge_train_need_not_hold_the_branchs_own_commit(repo, commits):
    repo.git("switch", "-q", "--detach", "topic")
    repo.git("rebase", "-q", "main")
    variables = gitlab(
        MERGE_REQUEST_EVENT_TYPE="merge_train",
        MERGE_REQUEST_SOURCE_BRANCH_SHA=commits["topic"],
        MERGE_REQUEST_TARGET_BRANCH_SHA=commits["main"],
    )
    assert run_ci(repo, **variables) == (1, commits["main"], ["a.py"])


def test_gitlabs_report_holds_the_old_findings_of_untouched_files(repo):
    base = repo.commit(RED)
    repo.commit({"README.md": "Words.\n"})
    for variables in (gitlab(COMMIT_BEFORE_SHA=base), gitlab(MERGE_REQUEST_DIFF_BASE_SHA=base)):
        done = repo.gate("ci", "--format=gitlab", **variables)
        assert (done.returncode, [each["location"]["path"] for each in json.loads(done.stdout)]) == (
            0,
            ["old.py"],
        )


def test_a_git_that_takes_safe_directory_only_from_files(repo, commits):
    real = shutil.which("git")
    repo.shim("git", f'GIT_CONFIG_COUNT=0 GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec {real} "$@"')
    assert run_ci(repo, **gitlab(COMMIT_BEFORE_SHA=commits["fork"])) == (1, commits["fork"], ["theirs.py"])


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_secret_in_a_commit_that_the_clone_lacks_is_found(repo, commits, option):
    repo.git("switch", "-q", "topic")
    repo.commit({"key.txt": "gh" + "p_" + "aB3dE6gH9jK2mN5pQ8sT" + "1vW4yZ7bC0eF3hJ6"})
    head = repo.commit({"key.txt": None})
    repo.git("switch", "-qC", "merged", "main")
    repo.git("merge", "-q", "--no-edit", "topic")
    job = clone(repo, "merged", option)
    assert run_ci(job, **github(job, pull_request(commits["main"], head)))[2] == ["a.py", "key.txt"]
