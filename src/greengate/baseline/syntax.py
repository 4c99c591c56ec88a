"""The syntax tier against the base: a file that never parsed is not the change's fault."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from greengate.baseline import wording
from greengate.baseline.base import Base
from greengate.baseline.judge import Judged, result_for
from greengate.model import Check, CheckStatus, Files, Finding, Kind, Profile, State
from greengate.run.syntax.files import parse
from greengate.text import plural

CHECK = Check("syntax", Kind.SYNTAX, ("parse the changed files",), shell=True)
#: Folders whose files may be broken on purpose, or filled in later.
_SPECIMENS = (
    r"(?i)(?:^|/)_*(?:fixtures?|test-?data|snapshots?|templates?|invalid|corpus|cases|resources)_*/|\{\{"
)


def judge_syntax(
    paths: Sequence[str],
    candidate: Files,
    bases: Sequence[Base],
    root: Path,
    profile: Profile,
    redact: Callable[[str], str],
) -> Judged:
    started = time.monotonic()
    parsed = parse(candidate, paths, root, profile)
    findings = []
    for finding in parsed.findings:
        old = [(base, base.lines.backward(finding.path)) for base in bases]
        if not any(path for _, path in old) and re.search(_SPECIMENS, finding.path or ""):
            continue
        known = any(path and _was_broken(finding, base, path, root, profile) for base, path in old)
        findings.append(
            replace(finding, message=redact(finding.message), state=State.KNOWN if known else State.NEW)
        )
    states = {finding.state for finding in findings}
    status = (
        CheckStatus.FAILED if State.NEW in states else CheckStatus.KNOWN if states else CheckStatus.PASSED
    )
    reason = None
    if parsed.unchecked:
        path, why = next(iter(parsed.unchecked.items()))
        others = f" and {plural(len(parsed.unchecked) - 1, 'other')}" if len(parsed.unchecked) > 1 else ""
        reason = f"{path}{others} could not be parsed here: {why}"
        status = CheckStatus.SKIPPED if len(parsed.unchecked) == len(paths) else status
    return Judged(
        replace(result_for(CHECK, status, reason), seconds=time.monotonic() - started), tuple(findings)
    )


def _was_broken(finding: Finding, base: Base, path: str, root: Path, profile: Profile) -> bool:
    return any(
        wording.masked(old.message) == wording.masked(finding.message)
        or not base.lines.is_on_changed_line(finding)
        for old in parse(base.change.base, [path], root, profile).findings
    )
