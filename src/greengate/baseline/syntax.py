"""The syntax tier against the base: a file that never parsed is not the change's fault."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from greengate.baseline import wording
from greengate.baseline.base import Base
from greengate.baseline.judge import Judged, result_for
from greengate.model import Check, CheckStatus, Files, Finding, Kind, Profile, State
from greengate.run.syntax.files import Parsed, parse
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
    status, reason = _status({finding.state for finding in findings}, parsed, len(paths))
    return Judged(
        replace(result_for(CHECK, status, reason), seconds=time.monotonic() - started), tuple(findings)
    )


def _status(states: set[State], parsed: Parsed, count: int) -> tuple[CheckStatus, str | None]:
    reason = _not_parsed(parsed.past_limits or parsed.unchecked)
    if State.NEW in states:
        return CheckStatus.FAILED, reason
    if parsed.past_limits:
        return CheckStatus.INCOMPLETE, f"{reason}. If it needs no check, add it to `ignore` in greengate.toml"
    if len(parsed.unchecked) == count:
        return CheckStatus.SKIPPED, reason
    return CheckStatus.KNOWN if states else CheckStatus.PASSED, reason


def _not_parsed(causes: Mapping[str, str]) -> str | None:
    if not causes:
        return None
    path, why = next(iter(causes.items()))
    others = f" and {plural(len(causes) - 1, 'other')}" if len(causes) > 1 else ""
    return f"{path}{others} could not be parsed here: {why}"


def _was_broken(finding: Finding, base: Base, path: str, root: Path, profile: Profile) -> bool:
    return any(
        wording.masked(old.message) == wording.masked(finding.message)
        or not base.lines.is_on_changed_line(finding)
        for old in parse(base.change.base, [path], root, profile).findings
    )
