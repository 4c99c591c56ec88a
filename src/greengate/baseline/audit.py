"""Whether what a check says in a mirror is about the mirror's tree alone."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from greengate import globs
from greengate.detect import leaks
from greengate.detect.ecosystem import Ecosystem
from greengate.model import Change, Files
from greengate.repo.tree import LINK
from greengate.run.bind import Binding
from greengate.run.reach import Reach
from greengate.run.site import Site
from greengate.text import decode


def leak(binding: Binding, site: Site, work_root: Path) -> str | None:
    """How the check could reach the work tree's code from this mirror, if it can."""
    check = binding.check
    if check.per_file:
        return None
    if leaks.names(check.command, work_root):
        return "its command names the work tree by its absolute path"
    for path in site.tree.with_mode(LINK):
        if (site.root / path).resolve().is_relative_to(work_root):
            return f"the link {path} leads to the work tree"
    placement = site.place(binding)
    for ecosystem in binding.ecosystems:
        if ecosystem.audit is None and not check.configured:
            return f"greengate cannot yet show that a {ecosystem.name} mirror is isolated"
        if ecosystem.audit and (found := ecosystem.audit(placement, work_root)):
            return found
    return None


def altered_dependencies(ecosystems: Sequence[Ecosystem], reach: Reach, change: Change) -> str | None:
    """A file through which the change alters the dependencies that a check runs on."""
    for ecosystem in ecosystems:
        is_lockfile = globs.named(ecosystem.lockfiles)
        may_declare = globs.named((*ecosystem.manifests, *ecosystem.declares))
        for edit in change.edits:
            if not ((is_lockfile(edit.path) or may_declare(edit.path)) and reach.reads(edit.path)):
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
