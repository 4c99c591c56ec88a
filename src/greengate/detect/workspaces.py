"""Which folders belong to a workspace."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from greengate import globs
from greengate.detect.patterns import fits
from greengate.detect.survey import Survey


def members(survey: Survey, root: str, manifest: str, patterns: Sequence[str]) -> list[str]:
    """The folders below `root` with such a manifest that the patterns select; `!` starts an exclusion."""
    wanted = [globs.join(root, pattern) for pattern in patterns if not pattern.startswith("!")]
    unwanted = [globs.join(root, pattern[1:]) for pattern in patterns if pattern.startswith("!")]

    def selected(folder: str, by: Iterable[str]) -> bool:
        return any(matches(folder.split("/"), pattern.split("/")) for pattern in by)

    folders = (globs.parent(path) for path in survey.find(root, manifest)) if wanted else ()
    return [
        each for each in folders if each != root and selected(each, wanted) and not selected(each, unwanted)
    ]


def matches(path: Sequence[str], pattern: Sequence[str]) -> bool:
    """Whether a path's parts fit a pattern's, in which `**` stands for any number of them."""
    reached = {0}
    for part in pattern:
        if part == "**":
            reached = set(range(min(reached, default=len(path) + 1), len(path) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(path) and fits(path[at], part)}
    return len(path) in reached
