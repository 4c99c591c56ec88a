"""What a candidate's outcome means beside a base's. Nothing here runs anything."""

from __future__ import annotations

from collections import Counter

from greengate import globs
from greengate.baseline import source, wording
from greengate.baseline.failures import Likeness, text_of
from greengate.baseline.lines import LineMap
from greengate.baseline.match import match
from greengate.model import Finding, Severity, State
from greengate.run.outcome import Outcome
from greengate.tools.tool import Tool
from greengate.values import frozen, replace

RECORD_A_BASELINE = (
    "To record the old failures, run `git stash -u`, `greengate run` and `git stash pop`, then run this again"
)
_FAILS_DIFFERENTLY = "It also failed before your change, at the same statement, but now says something else"


@frozen
class Comparison:
    #: Each with its state.
    findings: tuple[Finding, ...] = ()
    #: Why not everything could be decided, with the remedy.
    doubt: str | None = None
    #: The new errors that the base had as warnings.
    escalated: frozenset[Finding] = frozenset()
    #: How many more runs of each side it takes to see whether a test's other words are chance.
    runs_wanted: int = 0

    def errors(self, state: State) -> list[Finding]:
        return [each for each in self.findings if each.state is state and each.severity is Severity.ERROR]

    @property
    def is_excused(self) -> bool:
        return not (self.doubt or self.errors(State.NEW) or self.errors(State.UNDECIDED))


def stated(findings: tuple[Finding, ...] | list[Finding], state: State) -> tuple[Finding, ...]:
    return tuple(replace(finding, state=state) for finding in findings)


def compare(
    candidate: Outcome, base: Outcome, lines: LineMap, tool: Tool | None, *, whole: bool
) -> Comparison:
    """`whole` says that the candidate's run covered all that the base's did, so that what is gone is fixed."""
    if not candidate.readable:
        return _unreadable(candidate, base)
    matching = match(base.findings, candidate.findings, lines, tool, (base.repeats, candidate.repeats))
    findings = list(stated(matching.known, State.UNDECIDED if base.doubt else State.KNOWN))
    doubt = None
    if base.doubt and any(finding.severity is Severity.ERROR for finding in matching.known):
        doubt = _untrusted(base)
    blind_spots = _BlindSpots(base, matching.gone, lines)
    for finding in matching.new:
        if matching.differing.get(finding) is Likeness.CHANGED and not base.doubt:
            message = f"{finding.message}\n{_FAILS_DIFFERENTLY}:\n{_difference(finding, matching.gone)}"
            findings += (
                replace(finding, state=State.KNOWN),
                replace(finding, message=message, severity=Severity.WARNING),
            )
            continue
        hidden = None if lines.is_on_changed_line(finding) else blind_spots.covering(finding)
        findings.append(replace(finding, state=State.UNDECIDED if hidden else State.NEW))
        doubt = doubt or (hidden if finding.severity is Severity.ERROR else None)
    if whole and not (candidate.stopped or base.doubt):
        findings += stated(_fixed(matching.gone, candidate, matching.new, lines), State.FIXED)
    warnings = [
        replace(each, severity=Severity.ERROR)
        for each in (*base.tolerated, *matching.gone)
        if each.severity is Severity.WARNING
    ]
    escalated = match(warnings, matching.new, lines, tool).known if warnings and matching.new else ()
    runs_wanted = 3 if matching.varies else int(bool(matching.differing))
    comparison = Comparison(tuple(findings), doubt, frozenset(escalated), runs_wanted)
    return _unless_unexplained(comparison, candidate, base) if candidate.unexplained else comparison


def _unless_unexplained(comparison: Comparison, candidate: Outcome, base: Outcome) -> Comparison:
    """A complaint that the parser passed over, and that the base did not make, may be a new failure."""

    def meaning(line: str) -> str:
        return wording.without_measures(wording.masked(line))

    old = set(map(meaning, base.unexplained))
    line = next((each for each in candidate.unexplained if meaning(each) not in old), None)
    if line is None or not comparison.is_excused:
        return comparison
    doubt = (
        "it also fails without your change, and now says something more that greengate cannot read. "
        f"Fix that, or the old failures: {line}"
    )
    return Comparison(stated(comparison.errors(State.KNOWN), State.UNDECIDED), doubt)


def _untrusted(base: Outcome) -> str:
    return (
        "it also fails without your change, but old failures cannot be told from new ones, "
        f"because {base.doubt}. {base.remedy or RECORD_A_BASELINE}"
    )


def _difference(finding: Finding, gone: list[Finding]) -> str:
    before = {line for each in gone if each.test == finding.test for line in text_of(each)}
    return "\n".join(line[:200] for line in [line for line in text_of(finding) if line not in before][:5])


def without_old_warnings(comparison: Comparison) -> Comparison:
    """A warning that breaks an allowance makes errors of all the old ones. Only that one is to blame."""
    if comparison.escalated.issuperset(comparison.errors(State.NEW)):
        return comparison
    findings = (
        replace(each, state=State.KNOWN, severity=Severity.WARNING) if each in comparison.escalated else each
        for each in comparison.findings
    )
    return replace(comparison, findings=tuple(findings))


def _unreadable(candidate: Outcome, base: Outcome) -> Comparison:
    """A failure that cannot be read is the change's if the base has none of that kind, and never known."""
    words = candidate.opaque or candidate.trouble or ""
    if base.green or (candidate.trouble and base.readable):
        return Comparison((Finding("", "failed", words),))
    if candidate.opaque:
        remedy = (
            "Fix it, or have it print `path:line: message` so that old failures can be told from new ones"
        )
        return Comparison(
            doubt=f"it also fails without your change, and names no file and line. {remedy}; {words}"
        )
    return Comparison(doubt=f"it cannot run, with or without your change. Fix its set-up; {words}")


class _BlindSpots:
    """Where the base may have had a finding that its run did not show."""

    def __init__(self, base: Outcome, gone: list[Finding], lines: LineMap) -> None:
        self._base = base
        self._lines = lines
        self._unread = {lines.forward(path) for path in base.unread}
        self._failing = {(lines.forward(finding.path), finding.test) for finding in gone if finding.test}

    def covering(self, finding: Finding) -> str | None:
        base = self._base
        own = "If these findings are old, first commit the fix that uncovered them by itself"
        if not base.readable:
            return (
                f"it could not check the code from before your change: {base.opaque or base.trouble}\n{own}"
            )
        was_at = self._lines.backward(finding.path)
        if base.stopped and (was_at, finding.test) not in (base.passed or ()):
            return f"before your change it stopped early ({base.stopped}). {own}"
        if finding.path and not self._unread.isdisjoint(globs.ancestors(finding.path)):
            return f"before your change it could not read {finding.path}. {own}"
        if base.doubt and (finding.path, finding.test) in self._failing:
            return _untrusted(base)
        return None


def _fixed(gone: list[Finding], candidate: Outcome, new: list[Finding], lines: LineMap) -> list[Finding]:
    """A test that was skipped, deleted or now fails otherwise is not fixed."""
    unproven = {*candidate.skipped, *(finding.test for finding in (*new, *candidate.flaky))} - {None}

    def is_fixed(finding: Finding) -> bool:
        path = lines.forward(finding.path)
        if finding.test in unproven or path in candidate.unread or finding.severity is not Severity.ERROR:
            return False
        if finding.test and lines.was_edited(finding.path):
            return source.body_of_test(lines.new_lines(path), None, finding.test) is not None
        return True

    return list(filter(is_fixed, gone))


def confirmed_by(first: Comparison, second: Comparison, doubt: str) -> Comparison:
    """The first comparison, in which only what the second also calls known stays so."""
    agreed = Counter(finding for finding in second.findings if finding.state is State.KNOWN)
    findings = []
    for finding in first.findings:
        disputed = finding.state is State.KNOWN and agreed[finding] == 0
        findings.append(replace(finding, state=State.UNDECIDED) if disputed else finding)
    result = Comparison(tuple(findings), first.doubt)
    return replace(result, doubt=first.doubt or doubt) if result.errors(State.UNDECIDED) else result


def also_excused_by(first: Comparison, second: Comparison) -> Comparison:
    """The first comparison, in which what the second calls known is so."""
    known = set(stated(second.errors(State.KNOWN), State.NEW))
    return replace(
        first, findings=tuple(replace(f, state=State.KNOWN) if f in known else f for f in first.findings)
    )


def either(first: Comparison, second: Comparison) -> Comparison:
    """In a merge, what either parent had is known."""
    rank = {State.KNOWN: 0, State.UNDECIDED: 1, State.NEW: 2}
    other = {
        replace(finding, state=State.NEW): finding.state
        for finding in second.findings
        if finding.state in rank
    }
    findings = tuple(
        replace(
            finding,
            state=min(
                finding.state,
                other.get(replace(finding, state=State.NEW), State.UNDECIDED),
                key=rank.__getitem__,
            ),
        )
        for finding in first.findings
        if finding.state in rank
    )
    undecided = not findings or any(finding.state is State.UNDECIDED for finding in findings)
    return Comparison(findings, (first.doubt or second.doubt) if undecided else None)
