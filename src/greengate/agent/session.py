"""One conversation with an agent. A harness's adapter reports its events here, and carries out the answers."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from greengate.agent import decisions, profile
from greengate.agent.harness import Access, Harness, ToolUse
from greengate.agent.instructions.delivery import Delivery, Guide
from greengate.agent.instructions.options import Options, options_of
from greengate.agent.loop import Loop
from greengate.agent.memory import file as memory_file
from greengate.agent.messages import MARK
from greengate.agent.runs import Runs
from greengate.agent.start import Start
from greengate.agent.state import SessionState
from greengate.agent.worktrees import Workspace
from greengate.config.settings import Settings
from greengate.errors import GreengateError
from greengate.gate import policy


class Session:
    def __init__(self, folder: Path, state: SessionState | None = None, *, warms: bool = False) -> None:
        """`warms` is for an adapter that lives long enough to run checks in the background."""
        self.folder = folder
        self.state = state or SessionState()
        self.runs = Runs()
        self.loop = Loop(self)
        self._warms = warms
        self._profile: profile.Rendered | None = None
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
            return self._profile.settings if self._profile else policy.validated(policy.user_layers())
        return Settings()

    def gates(self, settings: Settings, harness: Harness) -> bool:
        return harness.trusted and self.state.wants_gate(settings, harness)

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
                self.state.tell_once(harness, problem)
        return ledger.options

    def guide(self, harness: Harness) -> Guide:
        options, ledger = self.options(harness), self.state.ledger
        if not (self._guide and self._guide.ledger is ledger and self._guide.options == options):
            self._guide = Guide(self.folder, self.workspace, ledger, self.state.tell_once)
        return self._guide

    # The events, in the order in which they come.

    def system_prompt(self, harness: Harness, loaded: Collection[Path] = ()) -> str | None:
        """The text for `<project_profile>`. `loaded` are the instruction files that the harness has read."""
        try:
            self._profile = profile.rendered(
                self.workspace, lambda each: self.gates(each, harness), loaded, self._profile
            )
        except GreengateError as error:
            self.state.tell_once(harness, f"No profile of the project: {error}")
            return None
        for remark in self._profile.outdated:
            self.state.tell_once(harness, remark)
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
            self.state.tell_once(harness, str(error))
        return {tag: text for tag, text in sections.items() if text}

    def prompted(self, text: str = "") -> None:
        """The user has spoken. A task that never reached its end keeps its base, and gets its rounds anew."""
        if MARK in text[:200]:  # Some harnesses hand our own message back as a prompt.
            return
        self.loop.user_returned()
        self.state.task.start_over()
        self.state.task.unwatched.clear()
        self.state.dreaming = False
        self.__dict__.pop("workspace", None)  # `git init` or a clone may have changed what the folder is.

    def before_tool(self, use: ToolUse, harness: Harness) -> Delivery:
        if use.access is not Access.READ:
            self.loop.watch(use)
            if use.access is Access.WRITE:
                self.runs.warmer.cancel()
        with suppress(GreengateError):  # It is told when the agent stops.
            if use.access is Access.READ and use.path and self._may_warm(harness):
                self.runs.warmer.read(self.workspace, use.path)
            return self.guide(harness).before(use, harness)
        return Delivery()

    def after_tool(
        self, use: ToolUse, harness: Harness, output: str = "", *, failed: bool = False
    ) -> Delivery:
        if use.command:  # It may have made a work tree, and written there.
            self.loop.watch(use, has_run=True)
        self.loop.tool_ended(use, output, failed=failed)
        with suppress(GreengateError):
            return self.guide(harness).after(use, harness, output, failed=failed)
        return Delivery()

    def settled(self, harness: Harness) -> None:
        """The agent is idle. A task that reached its end has left nothing to interrupt."""
        self.state.dreaming = False
        self.loop.interrupted(harness)

    def reconfigured(self) -> None:
        """The user has changed a setting or a grant. Unlike the agent's changes, that holds at once."""
        self._profile = self.state.ledger.options = None
        self.state.told.clear()
        self.state.decisions = {folder: decisions.in_force(Path(folder)) for folder in self.state.decisions}
        self.state.verifier.answers.clear()
        for task in filter(None, (self.state.task, self.state.stuck)):
            task.starts = {root: start.as_now_decided() for root, start in task.starts.items()}

    def _may_warm(self, harness: Harness) -> bool:
        is_quiet = self._warms and self.runs.are_idle and not self.state.task.starts
        return is_quiet and self.gates(self.settings, harness)
