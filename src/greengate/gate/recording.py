"""A verdict's entry in the history: labels and counts, and never a path, a message or a line of code."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from greengate import secrets
from greengate.gate.request import Request
from greengate.model import CheckResult, CheckStatus, Kind, Mode, Severity, Stage, State, Verdict
from greengate.store import history

_JUDGED = (CheckStatus.PASSED, CheckStatus.FAILED, CheckStatus.KNOWN)


def record(common_dir: Path, request: Request, verdict: Verdict, *, whole: bool) -> None:
    if request.mode is Mode.RECORD or (
        request.stage is Stage.AGENT and request.mode is Mode.CHANGE_OR_RECORD
    ):
        return  # Nobody asked for this verdict.
    old = (State.KNOWN, State.NEW) if request.mode is Mode.ALL else (State.KNOWN,)
    known = Counter(f.source for f in verdict.findings_in(*old) if f.severity is Severity.ERROR)
    failed = [check for check in verdict.checks if check.status is CheckStatus.FAILED]
    # A narrowed check meets only some of the known failures, which would pass for progress.
    counted = [
        check
        for check in verdict.checks
        if check.status in _JUDGED
        and check.kind is not Kind.SYNTAX
        and (whole or check.kind is Kind.TYPECHECK)
    ]
    history.record(
        common_dir,
        "run",
        stage=request.stage,
        status=verdict.status,
        failed=[label(check) for check in failed],
        fixable=[label(check) for check in failed if check.fix],
        environment=[label(check) for check in verdict.checks if check.environment],
        met=[label(check) for check in verdict.checks if known[check.id]],
        known={label(check): known[check.id] for check in counted},
        review=Counter(f.rule for f in verdict.findings_in(State.NEW) if f.source == "review"),
    )


def label(check: CheckResult) -> str:
    """A configured check's id may be its whole command."""
    return secrets.redact(check.id)[:80]
