"""What each CI system says about the job that is running."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from greengate.text import decode
from greengate.values import frozen, replace

Variables = Mapping[str, str]


@frozen
class Job:
    """A field that the system does not give is empty."""

    #: How to ask this system for the whole history.
    full_history: str = "Clone with the whole history, or run `git fetch --unshallow`"
    form: str = "text"
    #: What a pull request is to be merged into: a commit, or else a branch.
    base_commit: str = ""
    base_branch: str = ""
    #: The pull request's own last commit, which a test merge has as its second parent.
    proposed: str = ""
    #: Where the branch stood before this push; zeros if it is new.
    before: str = ""
    branch: str = ""
    default_branch: str = ""
    #: The clone outlives the job, so its notes of the remote's branches may be old.
    reuses_clone: bool = False
    #: Why the system's account of the job could not be read.
    unreadable: str = ""

    @property
    def is_proposal(self) -> bool:
        return bool(self.base_commit or self.base_branch)


def _branch(ref: str) -> str:
    return ref.removeprefix("refs/heads/")


def _github(env: Variables) -> Job:
    job, path = Job("Set `fetch-depth: 0` on actions/checkout", "github"), env.get("GITHUB_EVENT_PATH")
    try:
        event: object = json.loads(decode(Path(path).read_bytes()) or "{}") if path else {}
    except (OSError, ValueError) as error:
        return replace(job, unreadable=f"GitHub's event in {path} cannot be read: {error}.")

    def said(*keys: str) -> str:
        value = event
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    return replace(
        job,
        base_commit=said("pull_request", "base", "sha") or said("merge_group", "base_sha"),
        base_branch=said("pull_request", "base", "ref") or env.get("GITHUB_BASE_REF", ""),
        proposed=said("pull_request", "head", "sha"),
        before=said("before"),
        branch=_branch(said("ref") or env.get("GITHUB_REF", "")),
        default_branch=said("repository", "default_branch"),
    )


def _gitlab(env: Variables) -> Job:
    before = env.get("CI_COMMIT_BEFORE_SHA", "")
    # It is zeros for a manual or scheduled pipeline too. A child pipeline has its parent's.
    is_known = before.strip("0") or env.get("CI_PIPELINE_SOURCE", "push") == "push"
    # A train's ref is squashed or rebased, so it need not hold the branch's own commit.
    is_train = env.get("CI_MERGE_REQUEST_EVENT_TYPE") == "merge_train"
    return Job(
        "Set the variable `GIT_DEPTH: 0`",
        base_commit=env.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
        or env.get("CI_MERGE_REQUEST_DIFF_BASE_SHA", ""),
        base_branch=env.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", ""),
        proposed="" if is_train else env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", ""),
        before=before if is_known else "",
        branch=env.get("CI_COMMIT_REF_NAME") or env.get("CI_COMMIT_BRANCH", ""),
        default_branch=env.get("CI_DEFAULT_BRANCH", ""),
        reuses_clone=True,
    )


def _azure(env: Variables) -> Job:
    return Job(
        "Set `fetchDepth: 0` on the checkout step",
        "azure",
        base_branch=_branch(env.get("SYSTEM_PULLREQUEST_TARGETBRANCH", "")),
        proposed=env.get("SYSTEM_PULLREQUEST_SOURCECOMMITID", ""),
        branch=_branch(env.get("BUILD_SOURCEBRANCH", "")),
    )


def _circleci(env: Variables) -> Job:
    return Job("Set `method: full` on the checkout step", branch=env.get("CIRCLE_BRANCH", ""))


def _bitbucket(env: Variables) -> Job:
    return Job(
        "Set `depth: full` under `clone`",
        base_branch=env.get("BITBUCKET_PR_DESTINATION_BRANCH", ""),
        branch=env.get("BITBUCKET_BRANCH", ""),
    )


def _buildkite(env: Variables) -> Job:
    return Job(
        "Take `--depth` out of BUILDKITE_GIT_CLONE_FLAGS and BUILDKITE_GIT_FETCH_FLAGS",
        base_branch=env.get("BUILDKITE_PULL_REQUEST_BASE_BRANCH", ""),
        branch=env.get("BUILDKITE_BRANCH", ""),
        default_branch=env.get("BUILDKITE_PIPELINE_DEFAULT_BRANCH", ""),
        reuses_clone=True,
    )


def _jenkins(env: Variables) -> Job:
    return Job(
        "Turn off `shallow` in the job's clone options, and let it fetch the target branch",
        base_branch=env.get("CHANGE_TARGET", ""),
        before=env.get("GIT_PREVIOUS_COMMIT", ""),
        branch=env.get("BRANCH_NAME") or env.get("GIT_BRANCH", "").removeprefix("origin/"),
        reuses_clone=True,
    )


def _travis(env: Variables) -> Job:
    job, branch = Job("Set `depth: false` under `git`"), env.get("TRAVIS_BRANCH", "")
    if env.get("TRAVIS_PULL_REQUEST", "false") != "false":
        return replace(job, base_branch=branch, proposed=env.get("TRAVIS_PULL_REQUEST_SHA", ""))
    return replace(job, branch=branch, before=env.get("TRAVIS_COMMIT_RANGE", "").partition("..")[0])


#: Each system, by the variable that shows it.
SYSTEMS: Mapping[str, Callable[[Variables], Job]] = {
    "GITHUB_ACTIONS": _github,
    "GITLAB_CI": _gitlab,
    "TF_BUILD": _azure,
    "CIRCLECI": _circleci,
    "BITBUCKET_BUILD_NUMBER": _bitbucket,
    "BUILDKITE": _buildkite,
    "JENKINS_URL": _jenkins,
    "TRAVIS": _travis,
}


def job_in(env: Variables) -> Job | None:
    return next((read(env) for sign, read in SYSTEMS.items() if env.get(sign)), None)
