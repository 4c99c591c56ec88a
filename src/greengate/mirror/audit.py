"""Whether a check reads only the tree that it is run on."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from greengate.detect import leaks
from greengate.detect.ecosystem import Workdir
from greengate.repo.tree import LINK, Tree
from greengate.run.bind import Binding


def leak(
    binding: Binding, workdir: Workdir, tree: Tree, work_root: Path, lenders: Sequence[Path]
) -> str | None:
    """How the check could reach the work tree's code from this mirror, if it can."""
    check = binding.check
    if check.per_file:
        return None
    if leaks.names(check.command, work_root):
        return "its command names the work tree by its absolute path"
    for path in tree.with_mode(LINK):
        if leaks.leads_into(workdir.root / path, work_root, workdir.root):
            return f"the link {path} leads to the work tree"
    for ecosystem in binding.ecosystems:
        if ecosystem.audit is None and not check.configured:
            return f"greengate cannot tell whether a {ecosystem.name} check reads the work tree's code"
        if ecosystem.audit and (found := ecosystem.audit(workdir, work_root)):
            return found
    return borrowed(binding, workdir, lenders)


def borrowed(binding: Binding, workdir: Workdir, lenders: Sequence[Path]) -> str | None:
    """How the check would read another checkout's code, through dependencies that were installed there."""
    audits = [each.audit for each in binding.ecosystems if each.audit and not each.resolves_per_tree]
    for lender in () if binding.check.per_file else lenders:
        if found := next(filter(None, (audit(workdir, lender) for audit in audits)), None):
            return f"{found} at {lender}"
    return None
