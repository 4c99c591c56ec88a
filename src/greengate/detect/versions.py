"""Whether a version meets a requirement, in the notations that manifests share."""

from __future__ import annotations

import re

_CLAUSE = r"(~>|~=|\^|~|[<>=!]=?|) ?v?(\d{1,9}(?:\.(?:\d{1,9}|[xX*]))*+)(?:[-+][\w.]*+)?"


def satisfies(version: str, requirement: str) -> bool | None:
    """None for a requirement that names no version, such as `lts/*`, or that is in another notation."""
    have = _numbers(version)
    spelt = re.sub(r"(?<![\d.])(\d[\d.]*+) - (?=\d)", r">=\1 <=", " ".join(requirement.split()))
    answers = []
    for choice in re.split(r"\|\|?| or ", spelt):
        clauses = re.findall(_CLAUSE, choice)
        if not have or not clauses or re.sub(rf"{_CLAUSE}|and|[\s,]", "", choice):
            return None
        answers.append(all(_meets(have, operator, _numbers(wanted)) for operator, wanted in clauses))
    return any(answers)


def _numbers(version: str) -> list[int]:
    found = re.match(r"\d{1,9}(?:\.\d{1,9})*+", version)
    return [int(part) for part in found[0].split(".")] if found else []


def _meets(have: list[int], operator: str, want: list[int]) -> bool:
    seen = [*have, *[0] * len(want)][: len(want)]
    bounds = {">=": seen >= want, ">": seen > want, "<=": seen <= want, "<": seen < want, "!=": seen != want}
    # How many leading numbers must stay the same.
    fixed = {
        "^": next((at + 1 for at, number in enumerate(want) if number), len(want)),
        "~": 2,
        "~>": max(len(want) - 1, 1),
        "~=": max(len(want) - 1, 1),
    }.get(operator, len(want))
    return bounds.get(operator, seen >= want and seen[:fixed] == want[:fixed])
