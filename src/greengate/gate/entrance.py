"""The way into the pipeline. git finds the change while Python is still loading the rest of us."""

from __future__ import annotations

from collections.abc import Callable

from greengate.errors import CannotJudgeError
from greengate.gate.request import Request
from greengate.gate.subject import Subject, subject_of
from greengate.model import Verdict
from greengate.repo.repository import Repository
from greengate.run.schedule import Aside


def judge(request: Request) -> Verdict:
    loading = Aside(_pipeline)
    loading.begin()
    repository = Repository.open(request.directory)
    if not repository.versioned:
        from greengate.gate import umbrella

        if members := umbrella.members(repository.root):
            return umbrella.judge_each(request, repository.root, members, judge)

    def attempt(repository: Repository) -> Verdict:
        subject = subject_of(request, repository)
        return loading.result()(request, subject)

    try:
        return attempt(repository)
    except CannotJudgeError:
        if not repository.discard_damaged_objects():
            raise
        return attempt(Repository.open(request.directory))


def _pipeline() -> Callable[[Request, Subject], Verdict]:
    from greengate.gate.pipeline import verdict_on

    return verdict_on
