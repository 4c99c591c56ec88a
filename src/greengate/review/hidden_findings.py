"""`loosened-check`, shown by running it: what the base's settings find in the new code, and the new ones hide."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from greengate.baseline.lookup import BaselineLookup
from greengate.baseline.runner import CheckRunner
from greengate.model import Finding, State
from greengate.review import mixed_trees
from greengate.review.diff import finding
from greengate.run.outcome import Outcome
from greengate.text import plural, some_of

_MOST_LISTED = 10


def hidden_by_settings(runner: CheckRunner, outcome: Outcome) -> Iterator[Finding]:
    context, base = runner.context, runner.context.bases[0]
    settings = [edit for edit in base.change.edits if mixed_trees.changes_settings(runner, edit)]
    code = [
        edit for edit in base.change.edits if edit not in settings and runner.inputs.is_checked(edit.path)
    ]
    theirs = BaselineLookup(runner, base, None, whole=True).runner if code else None
    if not theirs or theirs.binding.unavailable or not (settings or theirs.check.argv != runner.check.argv):
        return
    mixed = mixed_trees.on_mixture(theirs, runner.tree, mixed_trees.restored(settings, theirs.tree))
    found = mixed.run()
    if found.green or not found.readable or found.doubt:
        return
    to_mixture = replace(base, change=context.repository.change(theirs.tree.id, mixed.tree.id))
    new = (
        BaselineLookup(mixed, to_mixture, None, whole=False)
        .compare(found, lambda same: same)
        .errors(State.NEW)
    )
    shown = Counter((each.path, each.line, each.rule) for each in (*outcome.findings, *outcome.tolerated))
    hidden = [
        each for each in new if each.path in runner.tree.paths and not shown[each.path, each.line, each.rule]
    ]
    cause = some_of([edit.path for edit in settings]) or "its command"
    for at, each in enumerate(hidden[:_MOST_LISTED], 1):
        rest = len(hidden) - at if at == _MOST_LISTED else 0
        more = f" It hides {plural(rest, 'more finding')}." if rest else ""
        said = f"{each.rule} {each.message}".strip()
        message = (
            f"The change to {cause} hides a new finding of {runner.check.id} here: {said.rstrip('.')}.{more}"
        )
        hides = frozenset({runner.check.kind})
        yield replace(
            finding("loosened-check", message, each.path or "", each.line, hides=hides), details=said
        )
