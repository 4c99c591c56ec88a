"""What the agent is told."""

from __future__ import annotations

from collections.abc import Sequence

from greengate.model import Finding, Verdict
from greengate.report import agent as report
from greengate.text import printable, some_of

MARK = "[verification]"
_MOST_CONCERNS, _LINES_OF_A_NOTE = 10, 5
_LEARN = (
    "If the cause was a fact about this project that its profile does not show, and not a mistake in your change, save "
    "it with its evidence: the `remember` tool, or `greengate notes add --agent TEXT --evidence TEXT`."
)
_SUM_UP = (
    "End with a complete summary of the whole task, brought up to date with this verification: "
    "your last message is taken as the task's result."
)


def repair(failed: Verdict, concerns: Sequence[Finding], number: int, most: int, *, learns: bool) -> str:
    return _message(
        f"Your change broke {_names(failed)} (repair round {number} of {most}).",
        *report.failures(failed),
        *_review_lines(concerns),
        "Fix the cause. Do not silence, skip or loosen a check. The checks run again when you stop.",
        *([_LEARN] if learns else []),
        _SUM_UP,
    )


def give_up(failed: Verdict, concerns: Sequence[Finding], why: str) -> str:
    return _message(
        f"Still failing: {_names(failed)}. The repair stops here, since {why}.",
        *report.failures(failed),
        *_review_lines(concerns),
        "Make no further attempt, and do not claim success. Say honestly what still fails and what you tried.",
        _SUM_UP,
    )


def review(concerns: Sequence[Finding]) -> str:
    return _message(
        "Your change needs a second look.",
        *_review_lines(concerns),
        "Undo each of these and fix its cause; if one is right as it stands, "
        "keep it and say why. The user will be asked to review what you keep.",
        _SUM_UP,
    )


def turn_note(failed: Verdict) -> str:
    return _message(
        f"For your information, {_names(failed)} would fail now. If you are midway through an edit, carry on.",
        *(report.describe(finding)[0] for finding in failed.findings[:_LINES_OF_A_NOTE]),
    )


def _review_lines(concerns: Sequence[Finding]) -> list[str]:
    lines = [report.describe(finding)[0] for finding in concerns[:_MOST_CONCERNS]]
    rest = [f"… and {len(concerns) - len(lines):,} more"] if len(concerns) > len(lines) else []
    return ["The review of your diff found:", *lines, *rest] if concerns else []


def _names(failed: Verdict) -> str:
    return some_of([check.id for check in failed.checks], 5)


def _message(*lines: str) -> str:
    return printable(f"{MARK} " + "\n".join(lines))
