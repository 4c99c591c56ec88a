"""What a step of GitHub Actions leaves beside its log: outputs, and the job's summary."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from greengate.model import Severity, State, Verdict
from greengate.report import github


def publish(verdict: Verdict, reports: Sequence[tuple[str, Path]]) -> None:
    """Does nothing elsewhere."""
    if not os.environ.get("GITHUB_ACTIONS"):
        return
    known = [each for each in verdict.findings_in(State.KNOWN) if each.severity is Severity.ERROR]
    outputs: dict[str, object] = {"status": verdict.status, "new": len(verdict.blocking), "known": len(known)}
    outputs |= {form: path.absolute() for form, path in reports if "\n" not in str(path.absolute())}
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    _append("GITHUB_STEP_SUMMARY", github.summary(verdict))


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        try:
            with open(path, "ab") as file:
                file.write(text.encode(errors="backslashreplace"))
        except OSError as error:  # The verdict stands without it.
            print(f"greengate: cannot write to ${variable}: {error.strerror}.", file=sys.stderr)
