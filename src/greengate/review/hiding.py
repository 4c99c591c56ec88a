"""Which checks a weakening could turn green. A finding says so in its message, in these words."""

from __future__ import annotations

from collections.abc import Collection

from greengate.model import Finding, Kind

TYPES = frozenset({Kind.TYPECHECK})
LINT = frozenset({Kind.LINT})
FORMAT = frozenset({Kind.FORMAT})
TESTS = frozenset({Kind.TEST})
#: A compiler's warnings fail whichever check compiles the code.
WARNINGS = frozenset({Kind.TYPECHECK, Kind.LINT, Kind.BUILD})
ANY = frozenset(Kind)

_OPENING = "can hide "


def effect(kinds: Collection[Kind]) -> str:
    """Such as `can hide lint or build failures`."""
    names = " or ".join(kind for kind in Kind if kind in kinds) if set(kinds) != ANY else "any check's"
    return f"{_OPENING}{names} failures"


def hides(finding: Finding) -> frozenset[Kind]:
    """The kinds of check whose failure this finding's cause could hide; none if it is no weakening."""
    if finding.source != "review":
        return frozenset()
    if finding.rule in ("skipped-test", "focused-test", "deleted-test"):
        return TESTS
    if finding.rule == "stub":
        return frozenset({Kind.TYPECHECK, Kind.BUILD})
    if finding.rule in ("suppression", "loosened-check"):
        words = finding.message.rpartition(_OPENING)[2].partition(" failures")[0].split()
        return frozenset(kind for kind in Kind if kind in words) or ANY
    return frozenset()
