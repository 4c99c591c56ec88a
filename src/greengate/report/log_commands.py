"""What the formats that annotate through a job's log share: the cap, and the plain lines beyond it."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from greengate.model import Finding, Severity, Verdict
from greengate.report.entries import entries, headline, inert, located, title
from greengate.text import plural

#: GitHub and Azure both keep this many annotations of each level for a step.
CAP = 10


def render_log(
    verdict: Verdict, levels: Mapping[Severity, str], annotate: Callable[[str, Finding], str]
) -> str:
    """Annotate what fits under the cap, errors first. The rest, and severities with no level, are plain."""
    lines: list[str] = []
    plain: list[Finding] = []
    shown = entries(verdict)
    for severity in Severity:
        alike = [entry for entry in shown if entry.severity is severity]
        room = CAP if severity in levels else 0
        lines += (annotate(levels[severity], entry) for entry in alike[:room])
        plain += alike[room:]
    if plain:
        lines.append(f"{plural(len(plain), 'more finding')}, not annotated:")
        lines += map(_plain, plain)
    return "\n".join([*lines, headline(verdict)]) + "\n"


def _plain(entry: Finding) -> str:
    # Every line opens with our own characters, so that none can open with a command.
    return inert(f"- {entry.severity}: {located(entry)} ({title(entry)})".replace("\n", "\n  | "))
