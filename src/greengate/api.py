"""greengate for Python programs. These are its only public names.

>>> verdict = run("path/to/repository", allow=["tests"])  # doctest: +SKIP
>>> [finding.place for finding in verdict.blocking]  # doctest: +SKIP
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from greengate import report
from greengate.errors import CannotJudgeError, GreengateError, nearest
from greengate.gate import pipeline, policy, umbrella
from greengate.gate.request import Request
from greengate.model import (
    Check,
    CheckResult,
    CheckStatus,
    Finding,
    Grant,
    Kind,
    Mode,
    Profile,
    Project,
    Revision,
    Severity,
    State,
    Status,
    Tier,
    Verdict,
)
from greengate.repo.repository import Repository

__all__ = [
    "CannotJudgeError",
    "Check",
    "CheckResult",
    "CheckStatus",
    "Finding",
    "Grant",
    "GreengateError",
    "Kind",
    "Profile",
    "Project",
    "Revision",
    "Severity",
    "State",
    "Status",
    "Tier",
    "Verdict",
    "detect",
    "render",
    "run",
]

_Choice = TypeVar("_Choice", bound=StrEnum)


def run(
    directory: str | os.PathLike[str] = ".",
    *,
    paths: Iterable[str | os.PathLike[str]] = (),
    staged: bool = False,
    base: str | None = None,
    everything: bool = False,
    tiers: Iterable[Tier | str] = (),
    only: Iterable[str] = (),
    skip: Iterable[str] = (),
    allow: Iterable[Grant | str] = (),
    accept: Iterable[str] = (),
    jobs: int | None = None,
    use_cache: bool = True,
) -> Verdict:
    """The verdict of `greengate run` in this folder; `everything` is `--all`.

    It prints nothing and asks nothing. Wrong usage or configuration raises `GreengateError`.
    """
    request = Request(
        directory=Path(directory),
        paths=tuple(map(Path, paths)),
        staged=staged,
        base=base,
        mode=Mode.ALL if everything else Mode.CHANGE if staged or base else Mode.CHANGE_OR_RECORD,
        tiers=_chosen(Tier, tiers),
        only=tuple(only),
        skip=tuple(skip),
        allow=frozenset(_chosen(Grant, allow)),
        accept=tuple(accept),
        jobs=jobs,
        use_cache=use_cache,
    )
    return pipeline.run(request)


def detect(directory: str | os.PathLike[str] = ".") -> Profile:
    """The projects and checks of the repository that holds this folder. It executes nothing but git."""
    repository = Repository.open(Path(directory))
    if not repository.versioned and (members := umbrella.members(repository.root)):
        return umbrella.profile_of_each(repository.root, members, detect)
    return policy.current_policy(repository).profile


def render(verdict: Verdict, form: str = "text") -> str:
    """A verdict in one of the formats of `--format`."""
    if form not in report.FORMATS:
        raise GreengateError(f"`{form}` is not a report format.", nearest(form, report.FORMATS))
    return report.render(form, verdict)


def _chosen(choices: type[_Choice], given: Iterable[str]) -> tuple[_Choice, ...]:
    names = tuple(given)
    for name in names:
        if name not in tuple(choices):
            raise GreengateError(
                f"`{name}` is not a valid {choices.__name__.lower()}.", nearest(name, choices)
            )
    return tuple(map(choices, names))
