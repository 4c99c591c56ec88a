"""Hooks, from running them to saying whether the change broke them. `HookChecks.evaluate` shows the order."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from functools import partial, reduce

from greengate import globs, system
from greengate.baseline.compare import Comparison, compare, either, stated
from greengate.baseline.context import RunContext
from greengate.baseline.evaluate import Evaluated, result_for
from greengate.baseline.lines import Base
from greengate.baseline.results import BASELINE_LIFE
from greengate.hooks import mirrors, reading, running
from greengate.hooks.installing import Installed, Installer
from greengate.hooks.reading import NO_FILES, HookOutcome
from greengate.mirror.copies import TooLargeError
from greengate.model import Check, CheckStatus, Finding, Hook, Mode, Revision, Severity, Stage, State
from greengate.repo import history
from greengate.run.outcome import Outcome
from greengate.store import cache
from greengate.text import plural
from greengate.tools.commandline import as_target
from greengate.values import frozen, replace


@frozen
class _Item:
    check: Check
    hook: Hook
    installed: Installed
    #: The framework's stage that it runs at.
    stage: str


@frozen
class HookChecks:
    context: RunContext
    installer: Installer
    stage: Stage

    def evaluate(self, checks: Sequence[Check]) -> list[Evaluated]:
        """A hook that is for another stage, or for none of the changed files, has no result."""
        hooks = [(check, check.hook_config) for check in checks if check.hook_config]
        installed = self.installer.install([hook for _, hook in hooks])
        evaluated: list[Evaluated] = []
        groups: dict[object, list[_Item]] = {}
        for check, hook in hooks:
            stage = self._stage_of(installed[hook])
            if trouble := installed[hook].trouble:
                result = result_for(check, CheckStatus.INCOMPLETE, self.context.redact(trouble))
                evaluated.append((replace(result, environment=True), ()))
            elif stage and hook.about_branch and self.stage != (real := _real_stage(stage)):
                reason = f"it asks about the current branch, so it runs only at a {real}"
                evaluated.append((result_for(check, CheckStatus.SKIPPED, reason), ()))
            elif stage:
                item = _Item(check, hook, installed[hook], stage)
                groups.setdefault((hook.file, stage, check.timeout, self._head(item)), []).append(item)
        for items in groups.values():
            evaluated += self._evaluate_together(items)
        return evaluated

    def _stage_of(self, installed: Installed) -> str | None:
        stages = ["pre-commit"]
        if self.stage is not Stage.COMMIT:
            stages.append("pre-push")
        if len(self.context.bases) > 1:
            stages.append("pre-merge-commit")
        return next((stage for stage in stages if stage in (installed.stages or stages)), None)

    def _head(self, item: _Item) -> str | None:
        """A hook sees the change as staged on the base, unless it asks about the branch."""
        context = self.context
        if item.hook.about_branch or not context.bases:
            return context.head if context.mode is not Mode.CHANGE or context.bases else None
        return self._commit_of(context.bases[0].revision)

    def _commit_of(self, revision: Revision) -> str:
        return revision.commit or history.commit_for(
            self.context.repository, revision.tree, self.context.head
        )

    def _evaluate_together(self, items: Sequence[_Item]) -> list[Evaluated]:
        context = self.context
        tree = context.repository.tree(context.candidate.tree)
        paths = (
            list(tree.paths) if context.touched is None else [p for p in context.touched if p in tree.paths]
        )
        files = mirrors.files_for(items[0].hook, paths, context.profile)
        outcomes = self._run(items, None, files)
        return [
            self._conclude(item, outcome, self._compare(item, outcome, files), files)
            for item, outcome in zip(items, outcomes, strict=True)
            if outcome.skipped != NO_FILES
        ]

    def _run(self, items: Sequence[_Item], base: Base | None, files: Sequence[str]) -> list[HookOutcome]:
        context, first = self.context, items[0]
        revision = base.revision if base else context.candidate
        head = self._commit_of(revision) if base else self._head(first)
        # A hook that takes no files must run on the base even if none of the files that started it is there.
        always = bool(base) and not first.installed.takes_files
        needs = always or any(mirrors.needs_dependencies(each.hook, each.installed, files) for each in items)
        binding = (
            mirrors.project_binding(first.check, context.profile, context.repository.root) if needs else None
        )
        job = running.Job(
            self.installer.framework,
            first.stage,
            files,
            first.check.timeout or context.timeout,
            overrides={"always_run": True} if always else {},
        )
        name = first.check.id
        context.announce(name, "running on the base" if base else f"running, in {plural(len(items), 'hook')}")
        fresh = partial(mirrors.fresh, context, name, revision.tree, head, binding)
        try:
            results = list(running.run_each(job, [each.hook for each in items], fresh))
        except TooLargeError as error:
            trouble = f"it needs a copy of the project, and {error}"
            return [HookOutcome(printed=Outcome(trouble=trouble, aborted=True))] * len(items)
        tree = context.repository.tree(revision.tree)
        return [
            reading.read(item.check, result, tree, context.redact)
            for item, result in zip(items, results, strict=True)
        ]

    def _compare(self, item: _Item, outcome: HookOutcome, files: Sequence[str]) -> Comparison:
        context = self.context
        if outcome.green or outcome.printed.aborted:
            return Comparison()
        if item.hook.about_branch or not context.bases:
            printed = outcome.printed
            failed = (Finding("", "failed", printed.opaque),) if printed.opaque else printed.findings
            state = State.KNOWN if context.mode is Mode.RECORD else State.NEW
            return Comparison(stated((*outcome.rewrites.findings, *failed), state))
        return reduce(either, (self._compare_with(base, item, outcome, files) for base in context.bases))

    def _compare_with(
        self, base: Base, item: _Item, outcome: HookOutcome, files: Sequence[str]
    ) -> Comparison:
        old = self._on_base(base, item, files)
        rewrites, printed = (
            Comparison() if new.green else compare(new, was, base.lines, None, whole=False)
            for new, was in ((outcome.rewrites, old.rewrites), (outcome.printed, old.printed))
        )
        rewritten = (
            replace(each, state=State.NEW) if _has_another_fault(each, outcome, old, base) else each
            for each in rewrites.findings
        )
        comparison = Comparison((*rewritten, *printed.findings), rewrites.doubt or printed.doubt)
        if comparison.errors(State.NEW) or outcome.printed.green or not item.installed.takes_files:
            return comparison
        # One file's old failure must not hide another file's new one that is printed without a line.
        placed = {each.path for each in outcome.printed.findings}
        is_named, was_named = (_naming(each.text, item.hook) for each in (outcome, old))
        named = [
            p for p in files if p not in placed and is_named(p) and not was_named(base.lines.backward(p))
        ]
        added = [path for path in files if outcome.printed.opaque and base.lines.backward(path) is None]
        if 0 < len(suspects := named or added) < len(files):
            (alone,) = self._run([item], None, suspects)
            if not alone.printed.aborted:
                new = self._compare_with(base, item, replace(alone, rewrites=Outcome()), suspects).errors(
                    State.NEW
                )
                return replace(comparison, findings=(*comparison.findings, *new))
        return comparison

    def _on_base(self, base: Base, item: _Item, files: Sequence[str]) -> HookOutcome:
        """The base's own version of the hook, on the base's versions of the files."""
        context = self.context
        checks = (*base.profile().checks, *base.profile().manual)
        theirs = [each.hook_config for each in checks if each.hook == item.hook.id]
        same = (each for each in checks if each.id == item.check.id and each.needs_hook_runner)
        hook = item.hook if item.hook in theirs else next((each.hook_config for each in same), None)
        if hook is None:
            return HookOutcome()
        installed = self.installer.install([hook])[hook]
        if installed.trouble:
            unknown = Outcome(trouble=context.redact(installed.trouble))
            return HookOutcome(unknown, unknown)
        deleted = [edit.path for edit in base.change.edits if edit.new is None and edit.regular]
        old_files = mirrors.files_for(
            hook, [*filter(None, map(base.lines.backward, files)), *deleted], base.profile()
        )
        if not old_files and installed.takes_files:
            return HookOutcome()
        key = cache.digest(
            "hook", self.installer.key, hook, item.stage, item.check.parser, base.revision, old_files
        )
        # What a hook of the machine's says may change at any time.
        is_pinned = context.use_cache and not mirrors.needs_dependencies(hook, installed, old_files)
        stored = cache.load("results", key, HookOutcome) if is_pinned else None
        if stored and time.time() - stored.printed.finished_at < BASELINE_LIFE:
            return stored
        (outcome,) = self._run([replace(item, hook=hook, installed=installed)], base, old_files)
        if outcome.printed.trouble:
            return replace(outcome, rewrites=outcome.printed)
        if is_pinned:
            cache.save("results", key, outcome)
        return outcome

    def _conclude(
        self, item: _Item, outcome: HookOutcome, comparison: Comparison, files: Sequence[str]
    ) -> Evaluated:
        context, check, printed = self.context, item.check, outcome.printed
        named = list(filter(_naming(printed.opaque or "", item.hook), files)) if printed.opaque else []
        findings = (
            replace(each, source=check.id, path=each.path or (named[0] if len(named) == 1 else None))
            for each in comparison.findings
        )
        comparison = replace(comparison, findings=tuple(f for f in findings if not context.is_dropped(f)))
        if context.bases and comparison.errors(State.NEW) and context.is_accepted(check.id):
            comparison = _accepted(check, comparison, context.bases[0])
        new = comparison.errors(State.NEW)
        status, reason = _status(outcome, comparison, context)
        rewritten = {each.path for each in outcome.rewrites.findings}.intersection(files)
        fixable = [
            as_target(path) for path in dict.fromkeys(f.path for f in new) if path and path in rewritten
        ]
        result = replace(
            result_for(check, status, reason),
            seconds=printed.seconds,
            log=printed.log,
            fix=system.quote(["greengate", "fix", "--only", check.id, *fixable]) if fixable else None,
            environment=printed.aborted,
        )
        return result, tuple(
            replace(each, severity=Severity.WARNING)
            if check.advisory and each.severity is Severity.ERROR
            else each
            for each in comparison.findings
        )


def _has_another_fault(finding: Finding, new: HookOutcome, old: HookOutcome, base: Base) -> bool:
    """Whether an edited line holds a word that the hook takes out more often than it did on the base."""
    lines, path = base.lines, finding.path
    if not (path and finding.line and finding.state is State.KNOWN and lines.is_on_changed_line(finding)):
        return False
    words = reading.words_in(lines.new_lines(path)[finding.line - 1 : finding.line])

    def count(outcome: HookOutcome, word: int) -> int:
        return sum(each.get(word, 0) for each in outcome.removed.values())  # The line may have moved.

    return any(count(new, word) > count(old, word) for word in words)


def _real_stage(stage: str) -> Stage:
    return Stage.PUSH if stage == "pre-push" else Stage.COMMIT


def _naming(text: str, hook: Hook) -> Callable[[str | None], bool]:
    """Whether a hook's output names a file."""

    def is_named(path: str | None) -> bool:
        name = globs.relative(path, globs.parent(hook.file)) if path else ""
        return bool(
            name and name in text and re.search(rf"(?<![\w-])(?<!\w/){re.escape(name)}(?![\w/])", text)
        )

    return is_named


def _status(
    outcome: HookOutcome, comparison: Comparison, context: RunContext
) -> tuple[CheckStatus, str | None]:
    printed = outcome.printed
    if outcome.skipped:
        return CheckStatus.SKIPPED, outcome.skipped
    if printed.missing:
        return CheckStatus.UNAVAILABLE, f"its program is not installed. Install it; {printed.trouble}"
    if printed.aborted:
        return CheckStatus.INCOMPLETE, f"it could not run. Fix this, and run again: {printed.trouble}"
    if comparison.errors(State.NEW):
        return CheckStatus.FAILED, None
    if comparison.doubt and (printed.opaque or comparison.errors(State.UNDECIDED)):
        return CheckStatus.INCOMPLETE, comparison.doubt
    if printed.doubt:
        return CheckStatus.INCOMPLETE, (
            f"it ran in a copy of the project, and may have checked other code than yours: {printed.doubt}. "
            "Commit or stash your other edits, and run again"
        )
    for path in printed.unread if context.bases else ():
        if context.bases[0].lines.is_edited(path):
            return CheckStatus.INCOMPLETE, f"an old error keeps it from reading {path}. Fix that error first"
    return CheckStatus.KNOWN if comparison.errors(State.KNOWN) else CheckStatus.PASSED, None


def _accepted(check: Check, comparison: Comparison, base: Base) -> Comparison:
    taken = {
        each for each in comparison.errors(State.NEW) if each.line and not base.lines.is_on_changed_line(each)
    }
    findings = [replace(each, state=State.KNOWN) if each in taken else each for each in comparison.findings]
    message = f"{plural(len(taken), 'new finding')} in unchanged lines accepted as known"
    notices = [Finding(check.id, "accepted", message, severity=Severity.NOTICE)] if taken else []
    return replace(comparison, findings=(*findings, *notices))
