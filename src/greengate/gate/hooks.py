"""A run's pre-commit hooks and checks of commit messages. Their code is imported only where there are any."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from greengate.baseline.context import RunContext
from greengate.baseline.evaluate import Evaluated
from greengate.gate.request import Policy, Request
from greengate.gate.trees import Trees
from greengate.model import Check, CheckStatus, Kind, Mode, Stage
from greengate.repo import history
from greengate.run.bind import Binding, bind
from greengate.values import mutable

if TYPE_CHECKING:
    from greengate.hooks.installing import Installer
    from greengate.hooks.messages import Message

#: Set where pre-commit or prek has started us: as one of its hooks, or as the git hook that it replaced.
_FRAMEWORK_VARIABLES = ("PRE_COMMIT", "PRE_COMMIT_RUNNING_LEGACY", "PREK_RUNNING_LEGACY")


def is_under_framework() -> bool:
    return any(os.environ.get(name) for name in _FRAMEWORK_VARIABLES)


def is_for_this_run(check: Check, request: Request) -> bool:
    """False for a check of another stage, as far as the configuration shows."""
    hook = check.hook_config
    if request.message:
        return check.kind is Kind.MESSAGE or check.needs_hook_runner
    if check.kind is Kind.MESSAGE:
        return request.stage is Stage.CI and bool(request.base)
    if check.needs_hook_runner:  # A later job could not use its record.
        return not (request.stage is Stage.CI and request.mode is Mode.RECORD)
    is_for_a_push = hook and hook.stages == ("pre-push",) and check.evidence.startswith(hook.file)
    return not (is_for_a_push and request.stage is Stage.COMMIT)


@mutable
class Hooks:
    request: Request
    trees: Trees
    policy: Policy
    #: Whether the `hooks` grant is given.
    allowed: bool

    @cached_property
    def installer(self) -> Installer:
        from greengate.hooks.framework import Framework
        from greengate.hooks.installing import Installer

        framework = Framework.find(self.trees.repository, self.policy.profile, self.request.cancellation)
        return Installer(framework, self.request.progress.waiting)

    def pin(self, binding: Binding) -> Binding:
        if not (self.allowed and binding.tool and binding.check.hook_config):
            return binding
        from greengate.hooks import pins

        return pins.pinned(binding, self.installer, self.trees.tree)

    def evaluate(self, checks: Sequence[Check], context: RunContext) -> list[Evaluated]:
        from greengate.hooks import messages
        from greengate.hooks.evaluate import HookChecks

        of_files = [] if self.request.message else [each for each in checks if each.kind is not Kind.MESSAGE]
        evaluated = HookChecks(context, self.installer, self.request.stage).evaluate(of_files)
        done = {each[0].id: each for each in evaluated}
        if self._messages:
            self.installer.install([check.hook_config for check in checks if check.hook_config])
            for check in filter(self._checks_messages, checks):
                result, findings = messages.evaluate(check, self._messages, context, self.installer)
                earlier, found = done.get(check.id, (result, ()))
                done[check.id] = (
                    earlier if result.status is CheckStatus.PASSED else result,
                    (*found, *findings),
                )
        return list(done.values())

    def _checks_messages(self, check: Check) -> bool:
        """A hook with no `stages` is written for files. One that is not installed yet may be for messages."""
        if check.kind is Kind.MESSAGE or not (check.hook_config and check.needs_hook_runner and self.allowed):
            return check.kind is Kind.MESSAGE
        installed = self.installer.known(check.hook_config)
        return installed is None or "commit-msg" in installed.stages

    @cached_property
    def _messages(self) -> list[Message]:
        from greengate.hooks.messages import Message

        request, trees = self.request, self.trees
        if request.message:
            return [Message(request.message.read_bytes(), file=request.message)]
        if request.stage is not Stage.CI or not (request.base and trees.head):
            return []
        known = [parent.commit for parent in trees.parents if parent.commit]
        return [
            Message(text, commit) for commit, text in history.messages(trees.repository, trees.head, known)
        ]

    @property
    def has_message_checks(self) -> bool:
        return any(map(self._checks_messages, self.policy.profile.checks))

    def version_notes(self, checks: Sequence[Check]) -> list[str]:
        """For want of the grant, a tool may run at another version than its hook pins."""
        notes, root = {}, self.trees.repository.root
        for check in () if self.allowed else checks:
            if (hook := check.hook_config) and hook.version:
                from greengate.hooks import pins

                binding = bind(check, self.policy.profile, root)
                have = pins.other_version(binding, root)
                if have and not pins.is_pinned_by_project(binding, self.trees.tree):
                    notes[check.argv[0]] = (
                        f"{check.argv[0]} {have} ran, and {hook.file} pins {hook.version}. "
                        "To use the pinned version, run `greengate allow hooks`."
                    )
        return list(notes.values())
