"""One conversation with an agent. A harness's adapter reports its events here, and carries out the answers."""

from __future__ import annotations

import os
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from greengate.agent import messages, notices, profile
from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.instructions.delivery import Delivery, Guide
from greengate.agent.instructions.ledger import Ledger
from greengate.agent.instructions.options import Options, options_of
from greengate.agent.judging import Judge, joined
from greengate.agent.memory import file as memory_file
from greengate.agent.start import Start, calls_for_checks, tree_now
from greengate.agent.task import Rounds, Task, failures_in, identity_of
from greengate.agent.warming import Warmer
from greengate.agent.worktrees import Workspace
from greengate.config.settings import Settings
from greengate.errors import GreengateError
from greengate.gate import terms
from greengate.model import Stage, Status, Tier, Verdict
from greengate.process import Cancellation
from greengate.repo.repository import Repository
from greengate.store import history
from greengate.text import printable


@dataclass
class SessionState:
    """All that lasts from one event to the next: plain values, so that a hook can store them."""

    task: Task = field(default_factory=Task)
    #: The last task, if it ended red.
    stuck: Task | None = None
    judge: Judge = field(default_factory=Judge)
    #: The causes that the user has been told of.
    told: set[str] = field(default_factory=set)
    #: True after `/green off`.
    paused: bool = False
    #: Why no base could be taken for this task.
    trouble: str | None = None
    ledger: Ledger = field(default_factory=Ledger)
    #: True from `/profile dream` to the end of that run.
    dreaming: bool = False


class Session:
    def __init__(self, folder: Path, state: SessionState | None = None, *, warms: bool = False) -> None:
        """`warms` is for an adapter that lives long enough to run checks in the background."""
        self.folder = folder
        self.state = state or SessionState()
        self._warms = warms
        self._warmer = Warmer()
        self._profile: profile.Rendered | None = None
        self._taking, self._judging = threading.Lock(), threading.Lock()
        self._runs: set[Cancellation] = set()
        self._guide: Guide | None = None

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace.at(self.folder)

    @property
    def settings(self) -> Settings:
        """The task's; before its first write, the profile's; failing both, the user's own."""
        if start := next(iter(self.state.task.starts.values()), None):
            return start.settings
        with suppress(GreengateError):
            return self._profile.settings if self._profile else terms.validated(terms.user_layers())
        return Settings()

    @property
    def notes_turns(self) -> bool:
        """Whether the end of this turn calls for the fast tiers."""
        return self.state.task.stirred and self.settings.agent.per_turn

    def options(self, harness: Harness, *, anew: bool = False) -> Options:
        """How instructions and notes are handled. It holds until the next opening."""
        ledger = self.state.ledger
        if anew or ledger.options is None:
            settings = self.settings
            if not (self._profile or self.state.task.starts):
                with suppress(GreengateError):
                    settings = Start.of(self.workspace.open()).settings
            ledger.options, problems = options_of(settings, [self.workspace.root, self.folder], harness)
            for problem in problems:
                self._tell_once(harness, problem)
        return ledger.options

    def guide(self, harness: Harness) -> Guide:
        options, ledger = self.options(harness), self.state.ledger
        if not (self._guide and self._guide.ledger is ledger and self._guide.options == options):
            self._guide = Guide(self.folder, self.workspace, ledger, self._tell_once)
        return self._guide

    # The events, in the order in which they come.

    def system_prompt(self, harness: Harness, loaded: Collection[Path] = ()) -> str | None:
        """The text for `<project_profile>`. `loaded` are the instruction files that the harness has read."""
        try:
            self._profile = profile.rendered(
                self.workspace, lambda each: self.gates(each, harness), loaded, self._profile
            )
        except GreengateError as error:
            self._tell_once(harness, f"No profile of the project: {error}")
            return None
        for remark in self._profile.outgrown:
            self._tell_once(harness, remark)
        return self._profile.text if self._profile.settings.agent.inject_profile else None

    def opening(self, harness: Harness, loaded: Collection[Path] = ()) -> dict[str, str]:
        """All that the system prompt gains, by the tag of its section."""
        sections = {"project_profile": self.system_prompt(harness, loaded) or ""}

        def room() -> int | None:
            return harness.room and harness.room - sum(map(len, sections.values()))

        try:
            wants_memory = self.options(harness, anew=True).agent.inject_memory
            sections["project_instructions"] = self.guide(harness).opening(harness, loaded, room())
            sections["project_memory"] = memory_file.for_prompt(self.folder, room()) if wants_memory else ""
        except GreengateError as error:
            self._tell_once(harness, str(error))
        return {tag: text for tag, text in sections.items() if text}

    def prompted(self) -> None:
        """The user has spoken. A task that never reached its end keeps its base, and gets its rounds anew."""
        self.state.task.rounds = Rounds()
        self.state.trouble, self.state.dreaming = None, False
        self.__dict__.pop("workspace", None)  # `git init` or a clone may have changed what the folder is.

    def before_tool(self, use: ToolUse, harness: Harness) -> Delivery:
        if use.access is not Access.READ:
            self._watch(use, at_head=False)
            if use.access is Access.WRITE:
                self._warmer.cancel()
        elif self._warms and use.path and not self._runs and self.gates(self.settings, harness):
            with suppress(GreengateError):
                if not self.state.task.starts:
                    self._warmer.read(self.workspace, use.path)
        with suppress(GreengateError):  # It was told when the base could not be taken.
            return self.guide(harness).before(use, harness)
        return Delivery()

    def after_tool(
        self, use: ToolUse, harness: Harness, output: str = "", *, failed: bool = False
    ) -> Delivery:
        if use.command:  # It may have made a work tree, and written there.
            self._watch(use, at_head=True)
        with suppress(GreengateError):
            return self.guide(harness).after(use, harness, output, failed=failed)
        return Delivery()

    def turn_ended(self, harness: Harness) -> str | None:
        """A note for an agent that is still at work, with `agent.per_turn`."""
        if not self.notes_turns:
            return None
        task = self.state.task
        task.stirred = False
        with suppress(GreengateError):  # It is told when the task ends.
            verdict, _ = self._judge(task, harness, quickly=True)
            failed = failures_in(verdict or Verdict(None, None))
            task.saw(failed)
            earlier, task.noted = task.noted, identity_of(failed)
            harness.show(notices.GAUGES[Status.FAIL] if failed.checks else "", notices.failing(failed))
            if failed.checks and task.noted != earlier:
                return messages.turn_note(failed)
        return None

    def interrupted(self) -> None:
        """The task was aborted: nothing is checked until the agent changes something again."""
        task = self.state.task
        if task.starts and not task.resting:
            with suppress(GreengateError):
                task.left = {root: tree_now(root)[1] for root in task.starts}
                task.resting = True

    def stopped(self, harness: Harness) -> str | None:
        """The agent means to end its turn. Returns the message that sends it back, if there is one."""
        state, task = self.state, self.state.task
        if state.trouble and self.gates(self.settings, harness):
            self._unverified(harness, state.trouble)
        if task.resting or not task.starts:
            return None
        try:
            verdict, trees = self._judge(task, harness)
        except GreengateError as error:
            self._unverified(harness, str(error))
            state.task = Task()
            return None
        if task.left and trees == task.left:
            task.resting = True
            return None
        if verdict:
            state.stuck, task.left = None, {}
            for text in notices.causes(verdict, self._is_news):
                harness.tell(printable(text), warning=True)
            if message := self._follow_up(verdict, tuple(trees.values()), harness):
                return message
            self._conclude(verdict, harness)
        elif task.rounds != Rounds() or task.noted:  # The agent took its change back.
            harness.show(notices.GAUGES[Status.PASS])
        state.task = Task()
        return None

    def close(self) -> None:
        self.cancel()
        self._warmer.stop()

    # What the user's commands need.

    def resume(self) -> bool:
        """Take up the task that ended red or was aborted, if there is one."""
        state = self.state
        if state.stuck and not state.task.starts:
            state.task = state.stuck
        state.task.rounds, state.task.resting, state.task.left = Rounds(), False, {}
        return bool(state.task.starts)

    def reconfigured(self) -> None:
        """The user has changed a setting or a grant. Unlike the agent's changes, that holds at once."""
        self._profile = self.state.ledger.options = None
        self.state.told.clear()
        self.state.judge.answers.clear()
        for task in filter(None, (self.state.task, self.state.stuck)):
            task.starts = {root: start.as_now_decided() for root, start in task.starts.items()}

    def cancel(self) -> bool:
        """Stop the checks that are running; False if there are none."""
        runs = tuple(self._runs)
        for run in runs:
            run.cancel()
        return bool(runs)

    @contextmanager
    def cancellable(self, harness: Harness) -> Iterator[None]:
        self._runs.add(harness.cancellation)
        try:
            yield
        finally:
            self._runs.discard(harness.cancellation)

    @contextmanager
    def running(self, harness: Harness) -> Iterator[None]:
        """Held for each run of the gate: one at a time, since tools share their caches."""
        try:
            with self.cancellable(harness), self._judging:
                self._warmer.stop()
                harness.cancellation.check()
                yield
        except BaseException:
            harness.show(notices.GAUGES[Status.INCOMPLETE])
            raise

    def gates(self, settings: Settings, harness: Harness) -> bool:
        return harness.trusted and self._is_wanted(settings, harness)

    def _is_wanted(self, settings: Settings, harness: Harness) -> bool:
        agent = settings.agent
        return agent.enabled and not self.state.paused and (agent.headless or harness.interactive)

    def _watch(self, use: ToolUse, *, at_head: bool) -> None:
        """Take the base of each work tree that the call reaches, unless the task has it."""
        with self._taking:
            state, task = self.state, self.state.task
            task.stirred = True
            if state.trouble:
                return
            try:
                if task.resting:
                    # What the user changed since the abort is not the agent's, and cannot be told apart from it.
                    kept = [root for root, tree in task.left.items() if tree_now(root)[1] == tree]
                    task.starts = {root: task.starts[root] for root in kept}
                    task.left, task.resting = {root: task.left[root] for root in kept}, False
                for root in self.workspace.reached_by(use, self.folder):
                    if str(root) not in task.starts:
                        own = root == self.workspace.root
                        repository = self.workspace.open() if own else Repository.open(root)
                        task.starts[str(root)] = Start.of(repository, at_head=at_head)
            except GreengateError as error:
                state.trouble = str(error)

    def _judge(
        self, task: Task, harness: Harness, *, quickly: bool = False
    ) -> tuple[Verdict | None, dict[str, str]]:
        """The verdict on what the task has changed, None if that is nothing; and each work tree's tree."""
        verdicts, trees = {}, {}
        for root, start in list(task.starts.items()):
            if not (self._is_wanted(start.settings, harness) and os.path.isdir(root)):
                continue
            repository, now = tree_now(root)
            trees[root] = now
            if now == start.tree or (task.left.get(root) == now and len(task.starts) == 1):
                continue
            if not harness.trusted:
                raise GreengateError(
                    "This project is not trusted, so none of its checks ran.", "Trust it in pi."
                )
            if verdict := self._judge_one(start, repository, now, harness, quickly=quickly):
                verdicts[root] = verdict
        return joined(verdicts, self.workspace.root) if verdicts else None, trees

    def _judge_one(
        self, start: Start, repository: Repository, now: str, harness: Harness, *, quickly: bool
    ) -> Verdict | None:
        reviews = start.settings.agent.review and not quickly
        has_code = calls_for_checks(repository.change(start.tree, now).paths)
        if not (has_code or reviews):
            return None
        request = start.request(repository, now)
        if not has_code:
            request = replace(request, only=("review",))
        elif not reviews:
            tiers = (Tier.SYNTAX, Tier.FAST) if quickly else ()
            request = replace(request, skip=("review",), tiers=tiers)
        with self.running(harness):
            verdict = self.state.judge.run(request, repository, harness)
        if not has_code:  # A secret counts in a document too.
            return replace(verdict, gaps=()) if verdict.findings else None
        # The engine notes a skipped review, which here is a setting and no news.
        return replace(verdict, notes=tuple(note for note in verdict.notes if not note.startswith("review ")))

    def _follow_up(self, verdict: Verdict, trees: tuple[str, ...], harness: Harness) -> str | None:
        task, most, root = self.state.task, self.settings.agent.max_rounds, self.workspace.root
        if not (message := task.follow_up(verdict, trees, most)):
            return None
        doing = f"round {task.rounds.repairs} of {most}" if failures_in(verdict).checks else "under review"
        harness.show(f"{notices.GAUGES[verdict.status]}, {doing}", notices.failing(verdict))
        return message if root == self.folder.resolve() else f"{message}\nPaths and commands are from {root}."

    def _conclude(self, verdict: Verdict, harness: Harness) -> None:
        task = self.state.task
        facts = {"status": verdict.status, "rounds": task.rounds.repairs, "first": task.first_failed}
        history.record(self.workspace.common_dir, "task", **facts)
        if left := notices.outcome(verdict):
            harness.tell(printable(left), warning=True)
        harness.show(notices.GAUGES[verdict.status], notices.failing(verdict))
        if verdict.status is Status.FAIL:
            self.state.stuck = task
        self._end_with(verdict.status, harness)

    def _unverified(self, harness: Harness, cause: str) -> None:
        self._tell_once(harness, f"The agent's work is unverified. {cause}")
        harness.show(notices.GAUGES[Status.INCOMPLETE])
        self._end_with(Status.INCOMPLETE, harness)

    def _end_with(self, status: Status, harness: Harness) -> None:
        if status is not Status.PASS and self.settings.blocks_incomplete(Stage.AGENT):
            harness.fail(status.exit_code)

    def _tell_once(self, harness: Harness, text: str) -> None:
        if self._is_news(text):
            harness.tell(printable(text), warning=True)

    def _is_news(self, cause: str) -> bool:
        news = cause not in self.state.told
        self.state.told.add(cause)
        return news
