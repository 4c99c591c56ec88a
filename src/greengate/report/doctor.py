"""What `greengate doctor` saw, and its text."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum

from greengate.text import plural, printable
from greengate.values import frozen


class Health(StrEnum):
    WELL = "✓"
    #: Worth knowing, though every check can run.
    NOTE = "!"
    MISSING = "✗"


@frozen
class Observation:
    topic: str
    subject: str
    health: Health
    said: str
    #: Commands, or pages, each of which may fix it. They are shown and never run.
    remedies: tuple[str, ...] = ()


def count_missing(observations: Sequence[Observation]) -> int:
    return sum(each.health is Health.MISSING for each in observations)


def render(observations: Sequence[Observation]) -> str:
    lines = []
    for topic in dict.fromkeys(each.topic for each in observations):
        group = [each for each in observations if each.topic == topic]
        width = min(max(len(each.subject) for each in group), 24)
        lines.append(topic)
        for each in group:
            lines.append(f"  {each.health} {each.subject:{width}}  {each.said}")
            labels = ("fix:", *["or:"] * len(each.remedies))
            lines += (f"      {label:5} {way}" for label, way in zip(labels, each.remedies, strict=False))
        lines.append("")
    missing = count_missing(observations)
    lines.append(
        f"greengate: {plural(missing, 'thing')} to fix" if missing else "greengate: nothing is missing"
    )
    return printable("\n".join(lines)) + "\n"
