"""Whether a change alters the dependencies that a check runs on."""

from __future__ import annotations

from collections.abc import Sequence

from greengate import globs
from greengate.detect.ecosystem import Ecosystem
from greengate.model import Change, Files
from greengate.run.inputs import Inputs
from greengate.text import decode


def altered_by(ecosystems: Sequence[Ecosystem], inputs: Inputs, change: Change) -> str | None:
    """A file through which the change alters the dependencies that a check runs on."""
    for ecosystem in ecosystems:
        is_lockfile = globs.named(ecosystem.lockfiles)
        may_declare = globs.named((*ecosystem.manifests, *ecosystem.declares))
        for edit in change.edits:
            if not ((is_lockfile(edit.path) or may_declare(edit.path)) and inputs.reads(edit.path)):
                continue
            if is_lockfile(edit.path):
                if edit.hunks or not (edit.old and edit.new):
                    return edit.path
            elif _declared(ecosystem, change.base, edit.old) != _declared(
                ecosystem, change.candidate, edit.new
            ):
                return edit.path
    return None


def _declared(ecosystem: Ecosystem, files: Files, path: str | None) -> object:
    data = files.read(path) if path else None
    try:
        return (ecosystem.declared(path, decode(data)) or None) if path and data else None
    except ValueError:
        return data
