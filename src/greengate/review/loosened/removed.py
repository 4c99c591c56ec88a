"""A check that the base had and the change takes away, whatever file it was found in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from greengate import globs
from greengate.model import Change, Check, Finding, Kind, Profile
from greengate.review.diff import finding
from greengate.review.hiding import effect
from greengate.review.languages import is_named_as_test, language_of
from greengate.run.inputs import Inputs


def removed_checks(
    before: Profile, after: Profile, change: Change, reviewed: Sequence[Finding]
) -> Iterator[Finding]:
    """`reviewed` holds what the diff's review found, which may name the same cause."""
    told = {each.path for each in reviewed if each.rule == "loosened-check"}
    moved = {globs.parent(edit.old): globs.parent(edit.new) for edit in change.edits if edit.old and edit.new}
    had = {(check.id, check.tool) for check in before.checks}
    for check in before.checks:
        folder = (
            check.dir
            if any(globs.is_under(path, check.dir) for path in change.candidate.paths)
            else moved.get(check.dir)
        )
        if check.hook or check.configured or folder is None:  # The rules for their own files report those.
            continue
        nearby = [
            each
            for each in after.checks
            if globs.is_under(folder, each.dir) or globs.is_under(each.dir, folder)
        ]
        if any(_replaces(each, check, is_new=(each.id, each.tool) not in had) for each in nearby):
            continue
        inputs = Inputs(check, before)
        cause = next((path for path in change.paths if path in check.evidence), None)
        cause = cause or next(filter(inputs.is_config, change.paths), change.paths[0])
        if cause not in told and any(_is_its_subject(inputs, path) for path in change.candidate.paths):
            kinds = frozenset({check.kind})
            message = f"The change removes the check `{check.id}` (`{check.command}`), which {effect(kinds)}."
            yield finding("loosened-check", message, cause, hides=kinds)


def _replaces(check: Check, old: Check, *, is_new: bool) -> bool:
    static = {check.kind, old.kind} <= {Kind.LINT, Kind.FORMAT}
    is_same = check.id == old.id or (check.tool is not None and check.tool == old.tool)
    return is_same or (is_new and (check.kind is old.kind or static))


def _is_its_subject(inputs: Inputs, path: str) -> bool:
    check = inputs.check
    if not globs.is_under(path, check.dir) or inputs.is_config(path):
        return False
    if check.kind is Kind.TEST:
        return is_named_as_test(path)
    return inputs.is_checked(path) if check.tool else language_of(path) is not None
