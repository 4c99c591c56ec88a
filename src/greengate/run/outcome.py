"""The result of one run of a check."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from greengate.model import Finding, Severity, ShardPart
from greengate.tools.instrumenting import Coverage
from greengate.tools.reading import ParsedOutput
from greengate.values import frozen, replace


@frozen
class Outcome(ParsedOutput):
    """The parsed output, with its messages redacted and naming no root, and how the run went."""

    #: The last lines of a red run in which no finding could be read.
    opaque: str | None = None
    #: For a tool that was never run for real: the complaints of a red run that no finding explains.
    unexplained: tuple[str, ...] = ()
    #: The flag of ours that this release of the tool does not take.
    rejected: str | None = None
    #: True where the machine, not the code, kept it from finishing: a timeout, a kill, no such program.
    aborted: bool = False
    seconds: float = 0.0
    log: str | None = None
    #: Why the mirror that it ran in may not show what its tree alone would.
    doubt: str | None = None
    #: What removes that doubt, where the usual advice would not.
    remedy: str | None = None
    #: True if it ran in the work tree.
    in_place: bool = False
    #: The warnings of a green run. They are not among the findings.
    tolerated: tuple[Finding, ...] = ()
    #: Tests that failed and then passed. They are not among the findings.
    flaky: tuple[Finding, ...] = ()
    #: What further runs of the same tree found, which shows how a failure varies by itself.
    repeats: tuple[Finding, ...] = ()
    #: True if the failing tests also fail when they run apart from the rest.
    fail_alone: bool = False
    #: True if a record or a shard left tests out of the check's command; and how many, if that is known.
    narrowed: bool = False
    left_out: int | None = 0
    part: ShardPart | None = None
    #: Which lines the tests ran, of those that were measured.
    coverage: Coverage | None = None
    finished_at: float = 0.0
    cached: bool = False

    @property
    def readable(self) -> bool:
        return not self.trouble and self.opaque is None

    @property
    def green(self) -> bool:
        return self.readable and not any(finding.severity is Severity.ERROR for finding in self.findings)

    @property
    def worth_keeping(self) -> bool:
        return not (self.trouble or self.flaky or self.cached or self.narrowed or self.tests_run == 0)

    def about(self, paths: Collection[str]) -> Outcome:
        """What it says of these files, and of none."""
        wanted = {None, *paths}
        return replace(self, findings=tuple(finding for finding in self.findings if finding.path in wanted))


def merged(parts: Sequence[Outcome]) -> Outcome:
    """Runs on different files, as one."""
    if not parts:
        return Outcome()
    leading = min(parts, key=lambda part: (part.readable, part.green))
    return replace(
        leading,
        findings=tuple(finding for part in parts for finding in part.findings),
        stopped=next((part.stopped for part in parts if part.stopped), None),
        unread=tuple(path for part in parts for path in part.unread),
        unexplained=tuple(line for part in parts for line in part.unexplained),
        seconds=sum(part.seconds for part in parts),
        log=leading.log or parts[0].log,
        doubt=next((part.doubt for part in parts if part.doubt), None),
        cached=all(part.cached for part in parts),
    )
