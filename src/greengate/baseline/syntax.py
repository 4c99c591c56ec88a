"""The syntax tier against the base: a file that parsed there must still parse."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from greengate import paths as folders
from greengate.baseline import wording
from greengate.baseline.evaluate import Evaluated, result_for
from greengate.baseline.lines import Base
from greengate.model import Check, CheckStatus, Files, Finding, Kind, Profile, State
from greengate.run.syntax.files import language_of, parse
from greengate.run.variables import user_variables
from greengate.text import plural
from greengate.tools.syntax import Fault, Machine
from greengate.values import replace

CHECK = Check("syntax", Kind.SYNTAX, ("parse the changed files",), shell=True)
#: In a folder of tests, what marks a file as their input.
_TEST_INPUT = (
    r"(?i)/_*(?:data|resources?|cases|corpus|inputs?|samples?|examples?|files|assets)_*/"
    r"|(?<![a-z])(?:invalid|bad|broken|malformed|corrupt(?:ed)?|errors?)(?![a-z]).*\.(?:jsonc?|ya?ml|toml)$"
    r"|/(?:invalid|bad|broken|malformed|syntax.?error)(?!.*(?:test|spec))"
)
_BROKEN_FOLDER = r"(?i)(?:^|/)(?:invalid|broken|malformed)/"


def check_syntax(
    paths: Sequence[str],
    candidate: Files,
    bases: Sequence[Base],
    root: Path,
    profile: Profile,
    redact: Callable[[str], str],
) -> Evaluated:
    started = time.monotonic()
    machine = Machine(root, profile, user_variables())
    findings: list[Finding] = []
    past_limits: dict[str, str] = {}
    unchecked: dict[str, str] = {}
    for path, faults in parse(candidate, paths, machine).items():
        fault = faults[0]
        if fault.kind == "limit" and not _is_vendored(candidate, path):
            past_limits[path] = fault.message
        elif fault.kind in ("limit", "unchecked"):
            unchecked[path] = fault.message
        else:
            # The same file on each base that has it, with its faults there.
            before = [
                (base, old, parse(base.change.base, [old], machine).get(old, []))
                for base in bases
                if (old := base.lines.backward(path))
            ]
            parsed_before = bool(before) and not any(old_faults for _, _, old_faults in before)
            if fault.kind == "dialect" and not parsed_before:  # Its reader may well take that dialect.
                continue
            parsed_in_dialect = any(old[0].kind == "dialect" for _, _, old in before if old)
            if not (parsed_before or parsed_in_dialect) and (why := _exemption(candidate, path, fault)):
                unchecked[path] = why
            else:
                findings += _compared(_findings(path, faults), before)
    status, reason = _status({finding.state for finding in findings}, past_limits, unchecked, len(paths))
    result = replace(result_for(CHECK, status, reason), seconds=time.monotonic() - started)
    return result, tuple(replace(each, message=redact(each.message)) for each in findings)


def _is_vendored(files: Files, path: str) -> bool:
    from greengate.vendored import vendored_in

    return vendored_in(files)(path)


def _exemption(candidate: Files, path: str, fault: Fault) -> str | None:
    """Why a file that has never parsed need not."""
    if fault.kind == "template":
        return "it is a template"
    is_input = folders.is_in(path, folders.TEST_FOLDERS) and re.search(_TEST_INPUT, path)
    if is_input or folders.is_fixture(path) or re.search(_BROKEN_FOLDER, path):
        return "it is test data, which may be broken on purpose"
    return "it is vendored" if _is_vendored(candidate, path) else None


def _findings(path: str, faults: Sequence[Fault]) -> list[Finding]:
    language = language_of(path)
    rule = language.name if language else ""
    return [
        Finding("syntax", rule, each.message, path, each.line, each.column, cell=cell, cell_line=cell_line)
        for each in faults
        for cell, cell_line in [each.cell]
    ]


def _compared(findings: list[Finding], before: Sequence[tuple[Base, str, list[Fault]]]) -> list[Finding]:
    known: set[Finding] = set()
    for base, path, faults in before:
        old = _findings(path, [fault for fault in faults if fault.kind in ("error", "template")])
        if old and findings[0].cell and old[0].cell:  # Each cell is parsed by itself.
            from greengate.baseline.match import match

            known.update(match(old, findings, base.lines).known)
        elif old:
            # A parser stops at the first fault. So one above it is new, and fixing it can uncover one below.
            still_at = base.lines.follow(path, old[0].line or 1) or 0
            is_same = wording.masked(old[0].message) == wording.masked(findings[0].message)
            known.update(
                each
                for each in findings
                if (each.line or still_at) >= still_at
                and (is_same or not base.lines.is_on_changed_line(each))
            )
    return [replace(each, state=State.KNOWN if each in known else State.NEW) for each in findings]


def _status(
    states: set[State], past_limits: Mapping[str, str], unchecked: Mapping[str, str], count: int
) -> tuple[CheckStatus, str | None]:
    reason = _not_parsed(past_limits or unchecked)
    if State.NEW in states:
        return CheckStatus.FAILED, reason
    if past_limits:
        return CheckStatus.INCOMPLETE, f"{reason}. If it needs no check, add it to `ignore` in greengate.toml"
    if len(unchecked) == count:
        return CheckStatus.SKIPPED, reason
    return CheckStatus.KNOWN if states else CheckStatus.PASSED, reason


def _not_parsed(causes: Mapping[str, str]) -> str | None:
    if not causes:
        return None
    path, why = next(iter(causes.items()))
    others = f" and {plural(len(causes) - 1, 'other')}" if len(causes) > 1 else ""
    return f"{path}{others} could not be parsed here: {why}"
