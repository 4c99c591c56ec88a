"""The diff review, as a run applies it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from greengate.config.settings import Settings
from greengate.errors import GreengateError
from greengate.gate.findings import dropper
from greengate.gate.policy import settings_of
from greengate.gate.request import Request
from greengate.gate.trees import Trees
from greengate.model import Finding, Severity, Stage

_MILDEST_FIRST = (Severity.NOTICE, Severity.WARNING, Severity.ERROR)


def reviewed(
    request: Request, trees: Trees, settings: Settings, redact: Callable[[str], str]
) -> list[Finding]:
    if not trees.change.edits:
        return []
    from greengate.review.rules import review

    binding = [settings]
    if request.stage is Stage.CI and trees.parents:  # So that a change cannot excuse itself.
        with suppress(GreengateError):
            binding.append(settings_of(trees.repository, trees.repository.tree(trees.parents[0].tree)))
    severities: dict[str, Severity] = {}
    for rule, severity in (pair for each in binding for pair in each.review_severities.items()):
        severities[rule] = max(severity, severities.get(rule, severity), key=_MILDEST_FIRST.index)
    findings = review(trees.change, severities)
    for other in trees.changes[1:] if findings else ():  # A merge adds only what neither parent had.
        also = {(each.rule, each.path, each.line) for each in review(other, severities)}
        findings = [each for each in findings if (each.rule, each.path, each.line) in also]
    droppers = [dropper(each, trees, only_named=True) for each in binding]
    return [
        replace(finding, message=redact(finding.message))
        for finding in findings
        if not all(is_dropped(finding) for is_dropped in droppers)
    ]
