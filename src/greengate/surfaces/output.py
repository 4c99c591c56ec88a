"""Runs the gate with progress shown, and prints the verdict."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from greengate import report
from greengate.errors import GreengateError
from greengate.gate import pipeline
from greengate.gate.request import Request
from greengate.model import Verdict
from greengate.surfaces import streams, terminal
from greengate.values import replace


def run_with_progress(request: Request) -> Verdict:
    with terminal.progress() as progress:
        return pipeline.run(replace(request, progress=progress))


def show(
    verdict: Verdict,
    form: str = "text",
    *,
    show_known: bool = False,
    outputs: Sequence[tuple[str, Path]] = (),
) -> None:
    """Print the report, then write the further ones that `outputs` names."""
    if form == "text":
        from greengate.report import text

        sys.stdout.write(text.render(verdict, colour=streams.wants_colour(sys.stdout), show_known=show_known))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(_encoded(form, verdict))
    sys.stdout.flush()
    _save(verdict, outputs)


def _save(verdict: Verdict, outputs: Sequence[tuple[str, Path]]) -> None:
    for form, path in outputs:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_encoded(form, verdict))
        except OSError as error:
            raise GreengateError(
                f"Cannot write the {form} report to {path}: {error.strerror}.",
                "Give `--output` another file.",
            ) from None


def _encoded(form: str, verdict: Verdict) -> bytes:
    return report.render(form, verdict).encode(errors="backslashreplace")
