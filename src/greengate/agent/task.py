"""One task of the agent's, and what each verdict on it leads to."""

from __future__ import annotations

from dataclasses import dataclass, field
from os.path import isdir

from greengate.agent import messages
from greengate.agent.shortcuts import Seen
from greengate.agent.start import Start, tree_now
from greengate.gate.recording import label
from greengate.model import ACCEPTABLE_RULES, CheckStatus, Finding, Kind, Severity, State, Verdict
from greengate.values import replace

#: Each finding of the review is raised once, but an agent could go on making new ones.
MOST_REVIEWS = 2


@dataclass
class Rounds:
    repairs: int = 0
    reviews: int = 0
    #: True once the agent has been asked to stop and sum up.
    given_up: bool = False
    #: The trees, and the sets of failures, that were sent back.
    trees: list[tuple[str, ...]] = field(default_factory=list)
    failures: list[frozenset[str]] = field(default_factory=list)


@dataclass
class ToReview:
    """What a task weakened in one work tree, and kept when it was asked."""

    root: str
    findings: tuple[Finding, ...]
    #: HEAD, and the time, as the agent's last turn ended. Only what the user did since counts.
    head: str | None
    since_ns: int


@dataclass
class Task:
    """The work on one prompt, from its first write."""

    #: By each work tree's root.
    starts: dict[str, Start] = field(default_factory=dict)
    #: Why no base could be taken, by folder. What the agent does there is unverified.
    unwatched: dict[str, str] = field(default_factory=dict)
    rounds: Rounds = field(default_factory=Rounds)
    failed_kinds: set[Kind] = field(default_factory=set)
    #: The fingerprints of the review's findings that the agent has been asked about.
    raised: set[str] = field(default_factory=set)
    #: The trees as an abort left them. They are checked when the agent changes them again.
    left: dict[str, str] = field(default_factory=dict)
    #: True from an abort to the agent's next write.
    paused: bool = False
    #: True where a tool may have written since the last turn ended.
    may_have_written: bool = False
    #: The failures that the last turn's note named.
    noted: frozenset[str] = frozenset()
    #: For the history: the checks that failed when the agent first stopped, by kind.
    first_failed: dict[str, list[str]] | None = None
    #: The fingerprints of the checks' failures that it ended with.
    unfixed: frozenset[str] = frozenset()

    #: The failures that it has met, by work tree.
    seen: dict[str, Seen] = field(default_factory=dict)
    #: The files that it wrote or named in a command, by their real paths.
    written: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)
    #: True once it has run a git command that can discard edits.
    may_have_discarded: bool = False

    def start_over(self) -> None:
        """The user has spoken, so the rounds count anew."""
        self.rounds = Rounds()

    def wake(self) -> None:
        """What the user changed since the abort is not the agent's, and cannot be told apart from it."""
        if self.paused:
            self.paused = False
            self.left = {
                root: tree for root, tree in self.left.items() if isdir(root) and tree_now(root)[1] == tree
            }
            self.starts = {root: self.starts[root] for root in self.left}

    def get_stuck(self, verdict: Verdict, earlier: Task | None) -> None:
        """An earlier stuck task's base is kept, since it shows what both have broken."""
        self.unfixed = frozenset(finding.fingerprint for finding in failures_in(verdict).findings)
        if earlier and earlier.unfixed:
            self.starts |= earlier.starts
            self.unfixed |= earlier.unfixed

    def saw(self, verdict: Verdict) -> None:
        self.failed_kinds |= {check.kind for check in verdict.checks if check.status is CheckStatus.FAILED}

    def follow_up(self, verdict: Verdict, trees: tuple[str, ...], max_rounds: int) -> str | None:
        """The message that sends the agent back to work; None where the task is over."""
        self.saw(verdict)
        failed, concerns, rounds = failures_in(verdict), self._concerns(verdict), self.rounds
        if self.first_failed is None:
            self.first_failed = {}
            for check in failed.checks:
                self.first_failed.setdefault(str(check.kind), []).append(label(check))
        if failed.checks and not rounds.given_up:
            message = self._repair(failed, concerns, trees, max_rounds)
        elif concerns and rounds.reviews < MOST_REVIEWS:
            rounds.reviews += 1
            message = messages.review(concerns)
        else:
            return None
        self.raised |= {finding.fingerprint for finding in concerns}
        return message

    def _repair(self, failed: Verdict, concerns: list[Finding], trees: tuple[str, ...], most: int) -> str:
        rounds, failures = self.rounds, identity_of(failed)
        if rounds.trees and trees == rounds.trees[-1]:
            why = "the last round changed nothing"
        elif failures in rounds.failures:
            why = "the same failures came back"
        elif rounds.repairs >= most:
            why = "no repair round is left"
        else:
            rounds.repairs += 1
            rounds.trees.append(trees)
            rounds.failures.append(failures)
            learns = all(start.settings.agent.agent_notes for start in self.starts.values())
            return messages.repair(failed, concerns, rounds.repairs, most, learns=learns)
        rounds.given_up = True
        return messages.give_up(failed, concerns, why)

    def weakenings(self, verdict: Verdict) -> list[Finding]:
        """The review's findings that hide a failure: one that a run has shown, or of a kind that the task met."""
        return [
            finding
            for finding in verdict.findings_in(State.NEW)
            if finding.source == "review" and finding.severity is not Severity.NOTICE
            # No run can show what code hides that asks whether it is under test.
            if finding.details
            or finding.rule in ACCEPTABLE_RULES
            or finding.hides & self.failed_kinds
            or (finding.rule == "suppression" and Kind.TEST in finding.hides)
        ]

    def _concerns(self, verdict: Verdict) -> list[Finding]:
        errors = (finding for finding in verdict.blocking if finding.source == "review")
        return [
            each
            for each in dict.fromkeys((*errors, *self.weakenings(verdict)))
            if each.fingerprint not in self.raised
        ]


def failures_in(verdict: Verdict) -> Verdict:
    """The part that is the agent's to fix: the checks that it broke, and their new errors."""
    return replace(
        verdict,
        checks=tuple(c for c in verdict.checks if c.status is CheckStatus.FAILED and not c.advisory),
        findings=tuple(finding for finding in verdict.blocking if finding.source != "review"),
    )


def identity_of(failed: Verdict) -> frozenset[str]:
    return frozenset((*(check.id for check in failed.checks), *(f.fingerprint for f in failed.findings)))
