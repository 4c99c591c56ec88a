"""The kinds of check whose failures a change can hide."""

from __future__ import annotations

from collections.abc import Collection

from greengate.model import Kind

TYPES = frozenset({Kind.TYPECHECK})
LINT = frozenset({Kind.LINT})
FORMAT = frozenset({Kind.FORMAT})
TESTS = frozenset({Kind.TEST})
#: A compiler's warnings fail whichever check compiles the code.
WARNINGS = frozenset({Kind.TYPECHECK, Kind.LINT, Kind.BUILD})
ANY = frozenset(Kind)
#: For the rules whose every finding hides the same.
BY_RULE = {
    **dict.fromkeys(("skipped-test", "focused-test", "deleted-test", "lost-test", "changed-test"), TESTS),
    "stub": frozenset({Kind.TYPECHECK, Kind.BUILD}),
}


def effect(kinds: Collection[Kind]) -> str:
    """Such as `can hide lint or build failures`."""
    names = " or ".join(kind for kind in Kind if kind in kinds) if set(kinds) != ANY else "any check's"
    return f"can hide {names} failures"
