"""The repair loop: take a base before the agent writes, and check its change when it stops."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from greengate.agent import messages, notices
from greengate.agent.harness import Harness, ToolUse
from greengate.agent.runs import Runs
from greengate.agent.start import Start, is_only_documents, tree_now
from greengate.agent.state import SessionState
from greengate.agent.task import Rounds, Task, failures_in, identity_of
from greengate.agent.verifier import joined
from greengate.agent.worktrees import Workspace
from greengate.config.settings import Settings
from greengate.errors import GreengateError
from greengate.model import Stage, Status, Tier, Verdict
from greengate.repo.repository import Repository
from greengate.store import history
from greengate.text import printable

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
                            task.starts[root] = _start_of(workspace, Path(root), has_run=has_run)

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
            if now != starts[root].tree and trees != task.left:
                with _noting(troubles, root):
                    if found := self._verify_one(
                        starts[root], repositories[root], now, harness, quickly=quickly
                    ):
                        verdicts[root] = found
        verdict = joined(verdicts, self._session.workspace.root) if verdicts else _NOTHING
        gaps = (*verdict.gaps, *map(notices.unverified, troubles.values()))
        return replace(verdict, gaps=gaps) if verdicts or gaps else None, trees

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
        if left := notices.outcome(verdict):
            harness.tell(printable(left), warning=True)
        if status is Status.FAIL:
            task.get_stuck(verdict, state.stuck)
            state.stuck = task
        self._show(verdict, harness)
        if status is not Status.PASS and self._session.settings.blocks_incomplete(Stage.AGENT):
            harness.fail(status.exit_code)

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
        harness.show(notices.STATUS_LINES[verdict.status], notices.failing(verdict))


@contextmanager
def _noting(troubles: dict[str, str], root: str) -> Iterator[None]:
    """Trouble in one work tree leaves that one unverified, and the others are still checked."""
    try:
        yield
    except GreengateError as error:
        troubles[root] = str(error)


def _start_of(workspace: Workspace, root: Path, *, has_run: bool) -> Start:
    """A work tree that is first met after a command was made by it, so all since its checkout is the agent's."""
    if root == workspace.root:
        return Start.of(workspace.open())
    return Start.of(Repository.open(root), as_checked_out=has_run)
