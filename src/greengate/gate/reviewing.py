"""The review's rules, as the user's settings apply them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from greengate.config.settings import Settings
from greengate.errors import GreengateError
from greengate.gate.findings import dropper
from greengate.gate.policy import settings_of
from greengate.gate.request import Request
from greengate.gate.trees import Trees
from greengate.model import Finding, Mode, Severity, Stage
from greengate.repo import history
from greengate.values import replace

_MILDEST_FIRST = (Severity.NOTICE, Severity.WARNING, Severity.ERROR)


def reviewed(
    request: Request, trees: Trees, settings: Settings, redact: Callable[[str], str]
) -> list[Finding]:
    """What the rules that read the diff find, and the secrets that stand outside it."""
    is_a_range = bool(request.base or request.head) and not request.message
    if not (trees.change.edits or is_a_range or request.mode is Mode.ALL):
        return []
    from greengate.review.rules import review

    binding = binding_settings(request, trees, settings)
    severities = severities_in(binding)
    findings = review(trees.change, severities)
    for other in trees.changes[1:] if findings else ():  # A merge adds only what neither parent had.
        also = {(each.rule, each.path, each.line) for each in review(other, severities)}
        findings = [each for each in findings if (each.rule, each.path, each.line) in also]
    if is_a_range and trees.head and ("secret" in severities or "env-file" in severities):
        from greengate.review import published

        known = [parent.commit for parent in trees.parents if parent.commit]
        commits = history.commits(trees.repository, trees.head, known)
        findings = published.with_commits(findings, trees.repository, trees.changes, commits, severities)
    elif request.mode is Mode.ALL and "secret" in severities:
        from greengate.review import published

        seen = {(each.path, each.line, each.column) for each in findings if each.rule == "secret"}
        paths = filter(trees.in_scope, trees.tree.paths)
        anywhere = published.in_tree(trees.repository, trees.tree, paths, severities)
        findings += (each for each in anywhere if (each.path, each.line, each.column) not in seen)
    return kept(findings, trees, binding, redact)


def binding_settings(request: Request, trees: Trees, settings: Settings) -> list[Settings]:
    """In CI the base's settings apply too, so that a change cannot excuse itself."""
    binding = [settings]
    if request.stage is Stage.CI and trees.parents:
        with suppress(GreengateError):
            binding.append(settings_of(trees.repository, trees.repository.tree(trees.parents[0].tree)))
    return binding


def severities_in(binding: Sequence[Settings]) -> dict[str, Severity]:
    """The rules that are on, each with its strictest severity."""
    severities: dict[str, Severity] = {}
    for rule, severity in (pair for each in binding for pair in each.review_severities.items()):
        severities[rule] = max(severity, severities.get(rule, severity), key=_MILDEST_FIRST.index)
    return severities


def kept(
    findings: Iterable[Finding], trees: Trees, binding: Sequence[Settings], redact: Callable[[str], str]
) -> list[Finding]:
    droppers = [dropper(each, trees, only_named=True) for each in binding]
    return [
        replace(finding, message=redact(finding.message))
        for finding in findings
        if not all(is_dropped(finding) for is_dropped in droppers)
    ]
