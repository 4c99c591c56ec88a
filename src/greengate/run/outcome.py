"""What one run of a check came to."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from greengate.model import Finding, Severity
from greengate.tools.reading import Reading
from greengate.values import frozen


@frozen
class Outcome:
    #: Its messages are redacted, and name no root.
    reading: Reading
    #: The last words of a red run in which no finding could be read.
    opaque: str | None = None
    #: True where the machine, not the code, kept it from finishing: a timeout, a kill, no such program.
    aborted: bool = False
    seconds: float = 0.0
    log: str | None = None
    #: Why the mirror that it ran in cannot be trusted.
    doubt: str | None = None
    #: True if it ran in the work tree, which needs no audit.
    in_place: bool = False
    #: The warnings of a green run. They are not among the findings.
    tolerated: tuple[Finding, ...] = ()
    #: Tests that failed and then passed. They are not among the findings.
    flaky: tuple[Finding, ...] = ()
    #: Tests that failed twice in other words, so that their words tell nothing.
    unsteady: frozenset[str] = frozenset()
    finished_at: float = 0.0
    cached: bool = False

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.reading.findings

    @property
    def readable(self) -> bool:
        return not self.reading.trouble and self.opaque is None

    @property
    def green(self) -> bool:
        return self.readable and not any(finding.severity is Severity.ERROR for finding in self.findings)

    @property
    def worth_keeping(self) -> bool:
        return not (self.reading.trouble or self.flaky or self.cached or self.reading.tests_run == 0)

    def about(self, paths: Collection[str]) -> Outcome:
        """What it says of these files, and of none."""
        wanted = {None, *paths}
        kept = tuple(finding for finding in self.findings if finding.path in wanted)
        return replace(self, reading=replace(self.reading, findings=kept))


def merged(parts: Sequence[Outcome]) -> Outcome:
    """Runs on different files, as one."""
    if not parts:
        return Outcome(Reading())
    leading = next((part for part in parts if not part.readable), None) or min(
        parts, key=lambda part: part.green
    )
    reading = replace(
        leading.reading,
        findings=tuple(finding for part in parts for finding in part.findings),
        stopped=next((part.reading.stopped for part in parts if part.reading.stopped), None),
        unread=tuple(path for part in parts for path in part.reading.unread),
    )
    return replace(
        leading,
        reading=reading,
        seconds=sum(part.seconds for part in parts),
        log=leading.log or parts[0].log,
        doubt=next((part.doubt for part in parts if part.doubt), None),
        cached=all(part.cached for part in parts),
    )
