"""One syntax or compile error trips several tools. The reports for people and agents show it once."""

from __future__ import annotations

import re
from collections.abc import Iterable

from greengate.model import Finding
from greengate.values import replace

_SYNTAX = r"(?i)\bsyntax|\bpars(?:e|ing)[ -]?error"
_SHORTEST = 10


def folded(findings: Iterable[Finding]) -> list[Finding]:
    """The first of each such group, which names the other checks after its rule."""
    kept: list[tuple[Finding, list[str]]] = []
    at_line: dict[object, list[tuple[Finding, list[str]]]] = {}
    for finding in findings:
        is_placed = finding.path and finding.line and not finding.test and finding.source != "review"
        earlier = (
            at_line.setdefault((finding.path, finding.line, finding.state, finding.severity), [])
            if is_placed
            else []
        )
        same = (others for first, others in earlier[:20] if _is_the_same(first, finding))
        if (others := next(same, None)) is None:
            kept.append((finding, []))
            earlier.append(kept[-1])
        elif finding.source not in others:
            others.append(finding.source)
    return [
        replace(each, rule=f"{each.rule}; also {', '.join(others)}") if others else each
        for each, others in kept
    ]


def _is_the_same(one: Finding, other: Finding) -> bool:
    if one.source == other.source:
        return False
    shorter, longer = sorted((each.message.partition("\n")[0] for each in (one, other)), key=len)
    both_syntax = all(re.search(_SYNTAX, f"{each.rule} {each.message[:40]}") for each in (one, other))
    return both_syntax or (len(shorter) >= _SHORTEST and shorter.rstrip(".") in longer)
