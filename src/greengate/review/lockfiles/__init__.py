"""`stale-lockfile`: a manifest's dependencies changed, and its lockfile neither changed nor agrees."""

from __future__ import annotations

from collections.abc import Iterator

from greengate.globs import named
from greengate.model import Finding
from greengate.review.diff import Diff
from greengate.tools.registry import listed


def stale_lockfiles(diff: Diff) -> Iterator[Finding]:
    # Loading the ecosystems is not free, and most changes touch no manifest.
    manifests = [file for file in diff.own if file.edit.new and named(listed("locked manifests"))(file.path)]
    # With no base, a lockfile can only have come with its manifest.
    if manifests and diff.change.base.paths:
        from greengate.review.lockfiles.stale import stale_in

        yield from stale_in(manifests, diff.change)
