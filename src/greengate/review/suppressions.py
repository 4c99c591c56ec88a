"""`suppression`: a comment or an annotation that silences a checker."""

from __future__ import annotations

import re
from collections.abc import Iterator

from greengate.model import Finding, Kind
from greengate.review.diff import Diff
from greengate.review.hiding import FORMAT, LINT, TESTS, WARNINGS, effect
from greengate.review.languages import is_test, name_of
from greengate.review.markers import Marker, Within, added_markers

#: The rules that a marker names: to the end of its comment, in brackets, or after a colon.
TO_THE_END = r"(?![\w-])(?=(?P<codes>[^*#\n]{0,300}))"
IN_BRACKETS = r"\b(?=\s?[\[(](?P<codes>[^\])\n]{0,300})|)"
AFTER_COLON = r"\b(?=:\s?(?P<codes>[\w-]++(?:,\s?[\w-]++|\s[A-Z]++\d++)*+)|)"


def comment(languages: str, pattern: str, hides: frozenset[Kind] = LINT) -> Marker:
    return Marker(languages, pattern, Within.COMMENT, hides)


def code(languages: str, pattern: str, hides: frozenset[Kind] = WARNINGS) -> Marker:
    return Marker(languages, pattern, Within.CODE, hides)


def asks_if_under_test(languages: str, pattern: str) -> Marker:
    """Code that behaves otherwise in a test passes tests that its users' runs would fail."""
    return Marker(languages, pattern, Within.COMMAND, TESTS, lambda hit: not _sets_up_tests(hit.file.path))


def _sets_up_tests(path: str) -> bool:
    return is_test(path) or bool(re.search(r"(?i)conf|settings|setup|test", name_of(path)))


#: Those that several ecosystems share.
SUPPRESSIONS = (
    comment("typescript scss yaml", r"(?:prettier|deno-fmt|oxfmt)-ignore(?:-file|-start)?(?![\w-])", FORMAT),
    comment(
        "bash yaml", rf"(?:shellcheck disable|hadolint ignore|yamllint disable(?:-line|-file)?){TO_THE_END}"
    ),
)


def suppressions(diff: Diff) -> Iterator[Finding]:
    for hit in added_markers(diff, "SUPPRESSIONS", SUPPRESSIONS, loosely=True):
        name = hit.name + "]" * (hit.name.count("[") - hit.name.count("]"))
        yield hit.report(
            "suppression", f"`{name}` was added, which {effect(hit.marker.hides)}.", hit.marker.hides
        )
