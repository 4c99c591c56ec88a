"""Recording the baseline while the agent is still reading."""

from __future__ import annotations

import threading
from contextlib import suppress
from pathlib import Path

from greengate.agent.start import Start
from greengate.agent.worktrees import Workspace
from greengate.errors import CancelledError, GreengateError
from greengate.gate import pipeline
from greengate.model import Mode, Stage, Tier
from greengate.process import Cancellation
from greengate.repo.repository import Repository
from greengate.run import select
from greengate.store import marks
from greengate.values import replace

MOST_RUNS = 4


class Warmer:
    def __init__(self) -> None:
        self._folders: set[Path] = set()
        self._warmed: set[tuple[str, str]] = set()
        self._runs = 0
        self._thread: threading.Thread | None = None
        self._cancellation = Cancellation()

    def read(self, workspace: Workspace, path: Path) -> None:
        """Start the static checks of the project that holds the path, in the background."""
        if path.parent in self._folders or self._runs >= MOST_RUNS or self.is_busy:
            return
        self._folders.add(path.parent)
        self._cancellation = Cancellation()
        self._thread = threading.Thread(target=self._warm, args=(workspace, path), daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def cancel(self) -> None:
        self._cancellation.cancel()

    def stop(self) -> None:
        self.cancel()
        if self._thread:
            self._thread.join()

    def _warm(self, workspace: Workspace, path: Path) -> None:
        with suppress(GreengateError, CancelledError, OSError):  # The gate itself will meet it, and say so.
            repository = Repository.open(workspace.root_of(path) or workspace.root)
            # Reading a stranger's code must run none of it.
            if repository.versioned and marks.time_of(repository.common_dir, marks.Mark.RAN):
                self._record(repository, repository.relative(path))

    def _record(self, repository: Repository, path: str) -> None:
        start = Start.of(repository)
        settings, profile = start.settings, start.policy(repository).profile
        if not (settings.agent.enabled and settings.agent.baseline_cache):
            return
        tiers = {Tier.FAST, Tier.LINT} & set(settings.tiers_at(Stage.AGENT))
        static = [
            check
            for check in profile.checks
            if check.tier in tiers and not check.grants and (start.root, check.id) not in self._warmed
        ]
        if ids := tuple(check.id for check in select.started_by(static, profile, [path])):
            self._runs += 1
            self._warmed |= {(start.root, each) for each in ids}
            request = start.request(repository, start.tree)
            pipeline.run(
                replace(request, only=ids, mode=Mode.CHANGE_OR_RECORD, cancellation=self._cancellation)
            )
