"""What a change's looser settings and its suppressions hide, shown by running the check without them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from greengate.baseline.lookup import BaselineLookup
from greengate.baseline.runner import CheckRunner
from greengate.model import Finding, State
from greengate.review import mixed_trees
from greengate.review.diff import finding
from greengate.run.outcome import Outcome
from greengate.text import plural, some_of
from greengate.values import replace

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


def show_what_is_suppressed(runner: CheckRunner, outcome: Outcome, reviewed: list[Finding]) -> None:
    """Run the check with the change's suppressions blanked out, and give each the failure that it hides."""
    texts: dict[str, list[str]] = {}
    own = {
        at: each
        for at, each in enumerate(reviewed)
        if each.rule == "suppression" and runner.check.kind in each.hides and not (each.details or each.cell)
        if each.end_column and runner.inputs.is_checked(each.path or "")
    }
    for each in own.values():
        path, line = each.path or "", (each.line or 1) - 1
        lines = texts.setdefault(path, list(runner.context.bases[0].lines.new_lines(path)))
        start, end = (each.column or 1) - 1, (each.end_column or 1) - 1
        if not re.search(r"[(\[]", lines[line][start:end]):  # Half of a bracket would not parse.
            lines[line] = lines[line][:start] + " " * (end - start) + lines[line][end:]
    if not texts:
        return
    blanked = {
        path: "".join(f"{line}\n" for line in lines).encode(errors="replace") for path, lines in texts.items()
    }
    mixed = mixed_trees.on_mixture(runner, runner.tree, blanked)
    found = mixed.run_on(list(texts)) if runner.check.per_file and runner.binding.tool else mixed.run()
    shown = {(each.path, each.line, each.rule) for each in outcome.findings}
    hidden = [each for each in found.findings if (each.path, each.line, each.rule) not in shown]
    for at, each in own.items():
        # One at the top of a file covers all of it; any other, its own line or what follows.
        below = [f for f in hidden if f.path == each.path and (f.line or 0) >= (each.line or 0)]
        if failure := min(below, key=lambda f: f.line or 0, default=None):
            said = f"{failure.rule} {failure.message}".strip().rstrip(".")
            reviewed[at] = replace(each, message=f"{each.message} It hides: {said}.", details=said)
