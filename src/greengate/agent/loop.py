"""The repair loop: take a base before the agent writes, and check its change when it stops."""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from greengate import secrets
from greengate.agent import decisions, messages, notices, others, shortcuts
from greengate.agent.command_words import words_of
from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.runs import Runs
from greengate.agent.start import Start, is_only_documents, tree_now
from greengate.agent.state import SessionState
from greengate.agent.task import Rounds, Task, ToReview, failures_in, identity_of
from greengate.agent.verifier import joined
from greengate.agent.worktrees import Workspace
from greengate.config.settings import Settings
from greengate.errors import GreengateError
from greengate.model import Stage, Status, Tier, Verdict
from greengate.repo.repository import Repository
from greengate.report.agent import describe
from greengate.store import history, marks, unconfirmed
from greengate.text import printable
from greengate.values import replace

_NOTHING = Verdict(None, None)


class SessionView(Protocol):
    """What the loop needs of its session."""

    folder: Path
    state: SessionState
    runs: Runs

    @property
    def workspace(self) -> Workspace: ...

    @property
    def settings(self) -> Settings: ...


class Loop:
    def __init__(self, session: SessionView) -> None:
        self._session, self._state = session, session.state
        self._taking = threading.Lock()

    @property
    def notes_turns(self) -> bool:
        """Whether the end of this turn calls for the fast tiers."""
        return self._state.task.may_have_written and self._session.settings.agent.per_turn

    def watch(self, use: ToolUse, *, has_run: bool = False) -> None:
        """Take the base of each work tree that the call reaches, unless the task has it."""
        with self._taking:
            task, folder = self._state.task, self._session.folder
            task.may_have_written = True
            with _noting(task.unwatched, str(folder)):
                task.wake()
                workspace = self._session.workspace
                workspace.refuse_stray(use)
                for root in map(str, workspace.reached_by(use, folder)):
                    if root not in task.starts and root not in task.unwatched:
                        with _noting(task.unwatched, root):
                            repository = (
                                workspace.open()
                                if Path(root) == workspace.root
                                else Repository.open(Path(root))
                            )
                            # A work tree that is first met after a command was made by it.
                            is_new = has_run and Path(root) != workspace.root
                            task.starts[root] = Start.of(repository, as_checked_out=is_new)
            for start in task.starts.values():
                if start.common_dir not in self._state.decisions:
                    self._state.decisions[start.common_dir] = decisions.in_force(Path(start.common_dir))
            if use.access is Access.WRITE and use.path:
                task.written.add(os.path.realpath(use.path))
            elif others.may_discard_edits(use.command):
                task.may_have_discarded = True
            elif use.command:
                task.named.update(
                    os.path.normpath(word.path)
                    for word in words_of(use.command, str(use.folder or folder), 200)
                )

    def tool_ended(self, use: ToolUse, output: str, *, failed: bool) -> None:
        if use.access is Access.WRITE and use.path and not failed:
            others.note_write(use.path, self._state.id)
        task = self._state.task
        if re.search(r"test|spec|jest|mocha|ava|tox|nox|check", use.command) and shortcuts.reports_a_failure(
            output
        ):
            for root, start in dict(task.starts).items():
                with suppress(GreengateError):
                    repository, now = tree_now(root)
                    seen = task.seen.setdefault(root, shortcuts.Seen())
                    seen.note_output(output, repository.change(start.tree, now), repository.tree(now))

    def user_returned(self) -> None:
        """What the user has accepted or committed since the last turn needs no more review."""
        self._state.to_review = [each for each in self._state.to_review if not _is_reviewed(each)]

    def hold_back_decisions(self, harness: Harness) -> None:
        """A grant or a setting that changed during the turn takes effect only on the user's word."""
        earlier, self._state.decisions = self._state.decisions, {}
        answers = (pair for own in self._state.verifier.answers.values() for pair in own.items())
        asked = {f"grant {grant}": answer for grant, answer in answers if answer is not None}
        for folder, decided in earlier.items():
            with suppress(GreengateError):
                if not (changes := [*map(secrets.redact, decisions.hold_back(Path(folder), decided, asked))]):
                    continue
                question = "Your greengate settings changed while the agent worked. Was that your decision?"
                if harness.confirm(question, printable("\n".join(changes))):
                    unconfirmed.confirm(Path(folder))
                else:
                    harness.tell(printable(notices.held_back(changes)), warning=True)

    def turn_ended(self, harness: Harness) -> str | None:
        """A note for an agent that is still at work, with `agent.per_turn`."""
        if not self.notes_turns:
            return None
        task = self._state.task
        task.may_have_written = False
        verdict, _ = self._verify(task, harness, quickly=True)
        failed = failures_in(verdict or _NOTHING)
        task.saw(failed)
        earlier, task.noted = task.noted, identity_of(failed)
        harness.show(notices.STATUS_LINES[Status.FAIL] if failed.checks else "", notices.failing(failed))
        return messages.turn_note(failed) if failed.checks and task.noted != earlier else None

    def stopped(self, harness: Harness) -> str | None:
        """The agent means to end its turn. Returns the message that sends it back, if there is one."""
        state, task = self._state, self._state.task
        self.hold_back_decisions(harness)
        state.to_review = [_as_of_now(each) for each in state.to_review]
        if task.paused:
            return None
        verdict, trees = self._verify(task, harness)
        if verdict:
            task.left = {}
            for text in notices.causes(verdict, state.is_news):
                harness.tell(printable(text), warning=True)
            if message := self._follow_up(verdict, tuple(trees.values()), harness):
                return message
            self._conclude(verdict, harness)
        elif task.left and trees == task.left:
            task.paused = True
            return None
        elif task.rounds != Rounds() or task.noted:  # The agent took its change back.
            self._show(_NOTHING, harness)
        state.task = Task()
        return None

    def interrupted(self, harness: Harness) -> None:
        """The task was aborted: nothing is checked until the agent changes something again."""
        task = self._state.task
        self.hold_back_decisions(harness)
        if task.starts and not task.paused:
            with suppress(GreengateError):
                task.left = {root: tree_now(root)[1] for root in task.starts}
                task.paused = True
            if any(
                task.left.get(root) != start.tree and self._state.wants_gate(start.settings, harness)
                for root, start in task.starts.items()
            ):
                harness.show(notices.STATUS_LINES[Status.INCOMPLETE])

    def resume(self) -> bool:
        """Take up the task that ended red or was aborted, if there is one."""
        state = self._state
        if state.stuck and not state.task.starts:
            state.task, state.stuck = state.stuck, None
        state.task.start_over()
        state.task.paused, state.task.left = False, {}
        return bool(state.task.starts)

    def _verify(
        self, task: Task, harness: Harness, *, quickly: bool = False
    ) -> tuple[Verdict | None, dict[str, str]]:
        """The verdict on what the task has changed, None if that is nothing; and each work tree's tree."""
        state, verdicts, trees, repositories = self._state, {}, {}, {}
        is_wanted = task.unwatched and harness.trusted and state.wants_gate(self._session.settings, harness)
        troubles = dict(task.unwatched) if is_wanted else {}
        starts = dict(task.starts)
        for root, start in starts.items():
            if state.wants_gate(start.settings, harness) and os.path.isdir(root):
                with _noting(troubles, root):
                    repositories[root], trees[root] = tree_now(root)
        for root, now in trees.items():
            with _noting(troubles, root):
                repository, start = repositories[root], starts[root]
                if now != start.tree:
                    self._tell_of_discarded_edits(task, start, repository, now, harness)
                    start = others.without_other_agents_writes(start, repository, now, state.id, task.written)
                has_changed = now != start.tree and trees != task.left
                found = (
                    self._verify_one(start, repository, now, harness, quickly=quickly)
                    if has_changed
                    else None
                )
                if (
                    found := self._with_shortcuts(task, found, start, repository, now)
                    if not quickly
                    else found
                ):
                    verdicts[root] = found
        verdict = joined(verdicts, self._session.workspace.root) if verdicts else _NOTHING
        gaps = (*verdict.gaps, *map(notices.unverified, troubles.values()))
        return replace(verdict, gaps=gaps) if verdicts or gaps else None, trees

    def _tell_of_discarded_edits(
        self, task: Task, start: Start, repository: Repository, now: str, harness: Harness
    ) -> None:
        meant = () if task.may_have_discarded else task.written | task.named
        if text := others.discarded_edits(start, repository, now, meant):
            self._state.tell_once(harness, text)

    def _with_shortcuts(
        self, task: Task, verdict: Verdict | None, start: Start, repository: Repository, now: str
    ) -> Verdict | None:
        """The verdict, with what the task's earlier failures show of its way round them."""
        seen = task.seen.setdefault(start.root, shortcuts.Seen())
        if not start.settings.agent.review or not (verdict or seen.files):
            return verdict
        found = shortcuts.found_in(seen, repository, repository.change(start.tree, now))
        found = [
            replace(each, message=secrets.redact(each.message))
            for each in found
            if each.rule in start.settings.review_severities
        ]
        seen.note_verdict(verdict or _NOTHING, repository.tree(now))
        return (
            replace(verdict or _NOTHING, findings=(*(verdict or _NOTHING).findings, *found))
            if found
            else verdict
        )

    def _verify_one(
        self, start: Start, repository: Repository, now: str, harness: Harness, *, quickly: bool
    ) -> Verdict | None:
        harness.require_trust()
        reviews = start.settings.agent.review and not quickly
        request = start.request(repository, now, reviews=reviews)
        if quickly:
            request = replace(request, tiers=(Tier.SYNTAX, Tier.FAST))
        with self._session.runs.alone(harness):
            verdict = self._state.verifier.run(request, repository, harness)
        # No check reads these documents, and only the review has anything to say.
        if not verdict.checks and is_only_documents(repository.change(start.tree, now).paths):
            return replace(verdict, gaps=()) if verdict.findings else None
        return verdict

    def _follow_up(self, verdict: Verdict, trees: tuple[str, ...], harness: Harness) -> str | None:
        session, task = self._session, self._state.task
        most = session.settings.agent.max_rounds
        if not (message := task.follow_up(verdict, trees, most)):
            return None
        doing = f"round {task.rounds.repairs} of {most}" if failures_in(verdict).checks else "under review"
        harness.show(f"{notices.STATUS_LINES[verdict.status]}, {doing}", notices.failing(verdict))
        root = session.workspace.root
        is_plain = root == session.folder.resolve()
        return message if is_plain else f"{message}\nPaths and commands are from {root}."

    def _conclude(self, verdict: Verdict, harness: Harness) -> None:
        state, task, status = self._state, self._state.task, verdict.status
        with suppress(GreengateError):  # git refuses the folder, which the verdict says.
            facts = {"status": status, "rounds": task.rounds.repairs, "first": task.first_failed}
            history.record(self._session.workspace.common_dir, "task", **facts)
        weakened = task.weakenings(verdict) if status is not Status.FAIL else []
        rest = replace(verdict, findings=tuple(each for each in verdict.findings if each not in weakened))
        for text in filter(None, (notices.outcome(rest), weakened and notices.needs_review(weakened))):
            harness.tell(printable(str(text)), warning=True)
        if weakened:
            state.to_review.append(_as_of_now(ToReview(next(iter(task.starts)), tuple(weakened), None, 0)))
        if status is Status.FAIL:
            task.get_stuck(verdict, state.stuck)
            state.stuck = task
        self._show(verdict, harness)
        if (weakened or status is not Status.PASS) and self._session.settings.blocks_incomplete(Stage.AGENT):
            harness.fail(Status.INCOMPLETE.exit_code if weakened else status.exit_code)

    def _show(self, verdict: Verdict, harness: Harness) -> None:
        """What a stuck task broke is in the base of each later one, and must not turn the status line green."""
        stuck = self._state.stuck
        if stuck and verdict.status is not Status.FAIL:
            again = (self._verify(stuck, harness)[0] if stuck.unfixed else None) or _NOTHING
            if left := tuple(each for each in again.blocking if each.fingerprint in stuck.unfixed):
                verdict = replace(_NOTHING, findings=left)
                harness.tell(printable(notices.unfixed(verdict)), warning=True)
            else:
                self._state.stuck = None
        left_for_review = [finding for each in self._state.to_review for finding in each.findings]
        if left_for_review and verdict.status is not Status.FAIL:
            harness.show(notices.NEEDS_REVIEW, [f"! {describe(each)[0]}" for each in left_for_review[:5]])
        else:
            harness.show(notices.STATUS_LINES[verdict.status], notices.failing(verdict))


@contextmanager
def _noting(troubles: dict[str, str], root: str) -> Iterator[None]:
    """Trouble in one work tree leaves that one unverified, and the others are still checked."""
    try:
        yield
    except GreengateError as error:
        troubles[root] = str(error)


def _as_of_now(left: ToReview) -> ToReview:
    """What the agent commits or accepts in its own turn is not the user's review."""
    with suppress(GreengateError):
        head = Repository.open(Path(left.root)).head
        return replace(left, head=head.commit if head else None, since_ns=time.time_ns())
    return left


def _is_reviewed(left: ToReview) -> bool:
    try:
        repository, now = tree_now(left.root)
    except GreengateError:  # The work tree is gone.
        return True
    head = repository.head
    paths = {finding.path for finding in left.findings}
    is_committed = (
        head and head.commit != left.head and paths.isdisjoint(repository.change(head.tree, now).paths)
    )
    return bool(is_committed) or marks.time_of(repository.common_dir, marks.Mark.ACCEPTED) > left.since_ns
