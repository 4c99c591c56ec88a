"""Changes inside submodules, which the parent's diff shows only as one line each."""

from __future__ import annotations

from greengate import globs
from greengate.baseline.lines import Base
from greengate.baseline.syntax import check_syntax
from greengate.gate.plan import Plan
from greengate.gate.request import Policy, Request
from greengate.gate.reviewing import reviewed
from greengate.gate.trees import Trees
from greengate.model import Finding, Profile, Revision
from greengate.repo import history
from greengate.run.redaction import Redactor
from greengate.run.syntax.files import language_of
from greengate.text import some_of
from greengate.values import replace


def examine(
    request: Request, trees: Trees, policy: Policy, plan: Plan, paths: list[str]
) -> tuple[list[Finding], str]:
    """The syntax errors and review findings in edits that a submodule has not committed, and a note on the rest."""
    findings: list[Finding] = []
    edited = [path for path in paths if path in trees.snapshot.edited_submodules and not trees.is_fixed]
    for path in edited:
        if inner := _edits_in(trees, path):
            found = _findings(request, inner, policy, plan)
            findings += [replace(each, path=globs.join(path, each.path or ".")) for each in found]
    done = f" The uncommitted edits in {some_of(edited)} were parsed and reviewed." if edited else ""
    note = (
        f"The submodule {some_of(paths)} changed. This repository's checks ran with it, but its own checks did not, "
        f"and its commits were not reviewed.{done} Run `greengate run` in it for the rest."
    )
    return findings, note


def _edits_in(trees: Trees, path: str) -> Trees | None:
    inner = trees.repository.submodule(path)
    if not (inner and inner.head):
        return None
    base: Revision | None = inner.head
    earlier = trees.repository.tree(trees.parents[0].tree) if trees.parents else None
    if (
        earlier and trees.parents[0].commit is None and earlier.is_submodule(path)
    ):  # An agent's task began there.
        base = history.find(inner, earlier.object_id(path))
    candidate = history.resolve(inner, trees.tree.object_id(path))
    return Trees(
        inner, trees.snapshot, candidate, (base or inner.head,), (), inner.head.commit, is_fixed=False
    )


def _findings(request: Request, inner: Trees, policy: Policy, plan: Plan) -> list[Finding]:
    redact = Redactor(inner.change, inner.repository.root)
    found = reviewed(request, inner, policy.settings, redact) if plan.review else []
    paths = [path for path in inner.touched if language_of(path) and inner.tree.is_file(path)]
    if paths and plan.syntax:
        base = Base(inner.parents[0], inner.change, Profile, int)
        found += check_syntax(paths, inner.tree, [base], inner.repository.root, Profile(), redact)[1]
    return found
