"""The diff review: what a change added or removed that no check would object to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from greengate.model import Change, Finding, Severity
from greengate.review.accidents import debug_statements, large_files
from greengate.review.allowances import with_allowances
from greengate.review.conflicts import conflict_markers
from greengate.review.deleted_tests import deleted_tests
from greengate.review.diff import Diff, finding
from greengate.review.generated import generated_edits
from greengate.review.leaks import added_secrets, env_files
from greengate.review.lockfiles import stale_lockfiles
from greengate.review.loosened import loosened_checks
from greengate.review.skips import focused_tests, skipped_tests
from greengate.review.stubs import stubs
from greengate.review.suppressions import suppressions
from greengate.secrets import redact
from greengate.values import replace

RULES: Mapping[str, Callable[[Diff], Iterable[Finding]]] = {
    "secret": added_secrets,
    "env-file": env_files,
    "focused-test": focused_tests,
    "stale-lockfile": stale_lockfiles,
    "conflict-marker": conflict_markers,
    "suppression": suppressions,
    "skipped-test": skipped_tests,
    "deleted-test": deleted_tests,
    "stub": stubs,
    "loosened-check": loosened_checks,
    "generated-edit": generated_edits,
    "large-file": large_files,
    "debug-statement": debug_statements,
}
_NEED_LEXING = (
    "suppression",
    "focused-test",
    "skipped-test",
    "deleted-test",
    "stub",
    "loosened-check",
    "debug-statement",
)


def review(change: Change, severities: Mapping[str, Severity]) -> list[Finding]:
    """The findings of the rules in `severities`, by path and line. The other rules are off."""
    found = _review(Diff(change), severities)
    if any(edit.path.endswith(".ipynb") and not edit.is_large for edit in change.edits):
        found = _with_notebooks(found, change, severities)
    return found


def _with_notebooks(
    found: list[Finding], change: Change, severities: Mapping[str, Severity]
) -> list[Finding]:
    """Secrets are also looked for in the text of every cell and output; the other rules read the code."""
    from greengate.baseline.cells import cell_change

    own = {file.path for file in Diff(change).own}
    in_cells: list[Finding] = []
    for code_only in (True, False):
        plain, _, cells = cell_change(change, code_only=code_only)
        rules = {rule: severity for rule, severity in severities.items() if (rule != "secret") == code_only}
        placed = map(cells.out_of, _review(Diff(plain), rules))
        in_cells += (each for each in placed if each.path in own or not code_only)
    read = {(each.path, each.line, each.rule) for each in in_cells}
    elsewhere = (each for each in found if (each.path, each.line, each.rule) not in read)
    return sorted([*elsewhere, *in_cells], key=lambda each: (each.path, each.line or 0, each.column or 0))


def at_most(own: Severity, of_the_rule: Severity) -> Severity:
    """A guess stays a warning, though its rule blocks."""
    return own if of_the_rule is Severity.ERROR else of_the_rule


def _review(diff: Diff, severities: Mapping[str, Severity]) -> list[Finding]:
    found = [
        replace(each, severity=at_most(each.severity, severities[rule]), message=redact(each.message))
        for rule, find in RULES.items()
        if rule in severities
        for each in find(diff)
    ]
    found.sort(key=lambda each: (each.path, each.line or 0, each.column or 0))
    return [*with_allowances(found, diff), *_unreviewed(diff, severities)]


def _unreviewed(diff: Diff, severities: Mapping[str, Severity]) -> Iterator[Finding]:
    missed = [rule for rule in _NEED_LEXING if rule in severities]
    for file in diff.own if missed else ():
        if file.edit.new and (file.oversized or file.new.defeated_its_lexer):
            why = "is too large" if file.oversized else "took too long to read as code"
            message = (
                f"This file {why}, so it was not reviewed for {', '.join(missed)}. "
                "Add it to `ignore` if nobody writes it by hand."
            )
            yield replace(finding(missed[0], message, file.path), severity=Severity.WARNING)
