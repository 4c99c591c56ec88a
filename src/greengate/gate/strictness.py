"""Whether a change that could not be checked is stopped."""

from __future__ import annotations

from contextlib import suppress

from greengate.errors import CannotJudgeError, GreengateError
from greengate.gate.policy import settings_of
from greengate.gate.request import Request
from greengate.model import Stage, Status, Verdict
from greengate.repo.repository import Repository


def unjudged(error: CannotJudgeError) -> Verdict:
    """The error as a verdict, so that every format can carry it."""
    return Verdict(None, None, gaps=(f"{error.problem} {error.remedy}".strip(),))


def exit_code(request: Request, verdict: Verdict) -> int:
    if verdict.status is not Status.INCOMPLETE:
        return verdict.status.exit_code
    repository = Repository.open(request.directory)
    # In CI the base has a say too, so that a change cannot excuse itself.
    sides = (verdict.candidate or repository.head, verdict.base if request.stage is Stage.CI else None)
    blocks = []
    for side in filter(None, sides):
        with suppress(GreengateError):
            blocks.append(
                settings_of(repository, repository.tree(side.tree)).blocks_incomplete(request.stage)
            )
    return verdict.status.exit_code if any(blocks or [request.stage is Stage.CI]) else 0
