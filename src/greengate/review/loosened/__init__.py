"""`loosened-check`: a change to what the checks demand, in place of a change that meets it."""

from __future__ import annotations

from collections.abc import Iterator

from greengate.model import Finding
from greengate.review.diff import Diff
from greengate.review.loosened.commands import loosened_commands
from greengate.review.loosened.gate import loosened_gate
from greengate.review.loosened.own_hooks import removed_own_hooks
from greengate.review.loosened.settings import loosened_settings


def loosened_checks(diff: Diff) -> Iterator[Finding]:
    # A first commit sets the standard, and cannot lower it.
    if not diff.change.base.paths:
        return
    yield from loosened_settings(diff)
    yield from loosened_commands(diff)
    yield from loosened_gate(diff)
    yield from removed_own_hooks(diff)
    for file in diff.written:
        if (file.edit.old or "").endswith((".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")):
            from greengate.review.loosened.hooks import removed_hooks

            yield from removed_hooks(diff, file)
