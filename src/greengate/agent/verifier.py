"""A session's runs of the gate, with the user kept informed."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from greengate import secrets
from greengate.agent.harness import Harness
from greengate.gate import pipeline, umbrella
from greengate.gate.request import Progress, Request
from greengate.model import Check, CheckResult, CheckStatus, Grant, Verdict
from greengate.repo.repository import Repository
from greengate.store import cache, marks
from greengate.text import printable
from greengate.values import frozen, replace


@frozen
class _Outage:
    result: CheckResult
    since_ns: int
    #: A digest of the projects and checks at the time: a changed manifest may have fixed it.
    profile: str


@dataclass
class Verifier:
    """What a session has learnt about this machine, and from its user."""

    #: The checks that the machine could not run, by work tree and id.
    outages: dict[str, dict[str, _Outage]] = field(default_factory=dict)
    #: The answers given in this session, by work tree. None was left unanswered, and is not asked again.
    answers: dict[str, dict[Grant, bool | None]] = field(default_factory=dict)

    def run(self, request: Request, repository: Repository, harness: Harness) -> Verdict:
        root, policy = str(repository.root), request.policy
        assert policy
        profile = cache.digest(policy.profile.projects, policy.profile.checks)
        refreshed = marks.time_of(repository.common_dir, marks.Mark.REFRESHED)
        outages = self.outages[root] = {
            name: outage
            for name, outage in self.outages.get(root, {}).items()
            if outage.since_ns > refreshed and outage.profile == profile
        }
        answers = self.answers.setdefault(root, {})

        def ask(grant: Grant, checks: Sequence[Check]) -> bool | None:
            if grant not in answers:
                commands = "\n".join(
                    list(dict.fromkeys(secrets.redact(check.command) for check in checks))[:8]
                )
                question = f"Let greengate run these in {repository.root.name} from now on (`{grant}`)?"
                answer = harness.confirm(question, printable(commands))
                request.cancellation.check()
                answers[grant] = answer
            return answers[grant]

        request = replace(
            request,
            out_of_order={name: outage.result for name, outage in outages.items()},
            ask=ask,
            progress=_StatusLine(harness),
            cancellation=harness.cancellation,
        )
        verdict = pipeline.run(request)
        verdict = replace(verdict, checks=tuple(map(_unless_down, verdict.checks)))
        for check in verdict.checks:
            if check.environment and check.id not in outages:
                repeated = replace(check, status=CheckStatus.UNAVAILABLE, seconds=0)
                outages[check.id] = _Outage(repeated, time.time_ns(), profile)
        return verdict


def _unless_down(check: CheckResult) -> CheckResult:
    """A check whose service is down fails on the base too, but has verified nothing."""
    is_down = check.environment and check.status is CheckStatus.KNOWN
    return replace(check, status=CheckStatus.UNAVAILABLE) if is_down else check


def joined(verdicts: Mapping[str, Verdict], folder: Path) -> Verdict:
    """One verdict for several work trees. Its paths are from `folder`."""
    seen = [
        verdict if Path(root) == folder else umbrella.seen_from_above(verdict, _way(folder, root))
        for root, verdict in verdicts.items()
    ]
    return umbrella.joined(seen)


def _way(folder: Path, root: str) -> str:
    return Path(os.path.relpath(root, folder)).as_posix()


class _StatusLine(Progress):
    def __init__(self, harness: Harness) -> None:
        self._harness = harness

    def started(self, check_id: str, doing: str) -> None:
        self._harness.show(printable(f"… {check_id}: {doing}"))
