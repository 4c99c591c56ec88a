"""A folder that is no repository, and holds several."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from greengate import globs, system
from greengate.errors import GreengateError
from greengate.gate.request import Request
from greengate.model import Mode, Profile, Verdict
from greengate.values import replace


def members(folder: Path) -> list[str]:
    """The repositories directly in it."""
    return sorted(name for name in os.listdir(folder) if os.path.exists(folder / name / ".git"))


def run_in_each(
    request: Request, root: Path, names: Sequence[str], run: Callable[[Request], Verdict]
) -> Verdict:
    """One verdict for all of them, with paths from the umbrella."""
    paths = [(request.directory / path).resolve() for path in request.paths]
    for path in paths:
        if not any(path.is_relative_to(root / name) for name in names):
            raise GreengateError(
                f"{path} is in none of the repositories in {root}.", "Name a path inside one."
            )
    verdicts = []
    for name in names:
        own = tuple(path for path in paths if path.is_relative_to(root / name))
        if own or not paths:
            mode = request.mode if request.mode in (Mode.ALL, Mode.RECORD) else Mode.CHANGE
            inner = replace(request, directory=root / name, paths=own, mode=mode)
            verdicts.append(seen_from_above(run(inner), name))
    loose = sorted(name for name in os.listdir(root) if name not in names and not name.startswith("."))
    note = f"This folder is no repository: only {', '.join(names)} in it were checked, each against its own HEAD."
    whole = joined(verdicts)
    return replace(whole, notes=(note, *whole.notes)) if loose else whole


def joined(verdicts: Sequence[Verdict]) -> Verdict:
    return Verdict(
        base=None,
        candidate=None,
        checks=tuple(check for verdict in verdicts for check in verdict.checks),
        findings=tuple(finding for verdict in verdicts for finding in verdict.findings),
        gaps=tuple(gap for verdict in verdicts for gap in verdict.gaps),
        notes=tuple(note for verdict in verdicts for note in verdict.notes),
    )


def profile_of_each(root: Path, names: Sequence[str], detect: Callable[[Path], Profile]) -> Profile:
    found = [(name, detect(root / name)) for name in names]
    return Profile(
        tuple(replace(each, dir=globs.join(name, each.dir)) for name, own in found for each in own.projects),
        tuple(
            replace(each, id=_id_within(name, each.id), dir=globs.join(name, each.dir))
            for name, own in found
            for each in own.checks
        ),
        tuple(
            replace(each, path=globs.join(name, each.path)) for name, own in found for each in own.problems
        ),
    )


def _id_within(name: str, check_id: str) -> str:
    return check_id if check_id == "review" else f"{name}{'/' if ':' in check_id else ':'}{check_id}"


def seen_from_above(verdict: Verdict, name: str) -> Verdict:
    checks = (
        replace(
            check,
            id=_id_within(name, check.id),
            dir=globs.join(name, check.dir),
            fix=check.fix and f"cd {system.quote([name])} && {check.fix}",
        )
        for check in verdict.checks
    )
    findings = (
        replace(
            finding,
            source=_id_within(name, finding.source),
            path=finding.path and globs.join(name, finding.path),
            fingerprint=f"{name}:{finding.fingerprint}",
        )
        for finding in verdict.findings
    )
    gaps, notes = (tuple(f"{name}: {text}" for text in texts) for texts in (verdict.gaps, verdict.notes))
    return replace(verdict, checks=tuple(checks), findings=tuple(findings), gaps=gaps, notes=notes)
