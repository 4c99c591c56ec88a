"""Checking commit messages: the one being written, or each of a range."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from greengate.baseline.context import RunContext
from greengate.baseline.evaluate import Evaluated, result_for
from greengate.hooks import mirrors, reading, running
from greengate.hooks.installing import Installer
from greengate.mirror.copies import TooLargeError
from greengate.model import Check, CheckStatus, Finding, Severity
from greengate.run import narrow, workdir
from greengate.run.bind import bind
from greengate.run.execute import execute
from greengate.run.outcome import Outcome
from greengate.run.placeholder import PLACEHOLDER, filled
from greengate.store import places, saving
from greengate.values import frozen, replace


@frozen
class Message:
    text: bytes
    #: For the message of an existing commit: that commit. Otherwise git's file, which a hook may edit.
    commit: str | None = None
    file: Path | None = None


def evaluate(
    check: Check, messages: Sequence[Message], context: RunContext, installer: Installer
) -> Evaluated:
    """A message has no base, so every failure is new."""
    context.announce(check.id, "checking the commit message")
    if not (check.needs_hook_runner or narrow.takes_files(check) or messages[0].file):
        reason = "its command has no `{files}`, so it cannot be given an earlier commit's message"
        return result_for(check, CheckStatus.SKIPPED, reason), ()
    findings: list[Finding] = []
    seconds, log = 0.0, None
    for given in messages:
        # An earlier check may have edited it.
        message = replace(given, text=given.file.read_bytes()) if given.file else given
        outcome = (
            _of_hook(check, message, context, installer)
            if check.needs_hook_runner
            else _of_command(check, message, context)
        )
        seconds += outcome.seconds
        if outcome.trouble:
            status = CheckStatus.UNAVAILABLE if outcome.missing else CheckStatus.INCOMPLETE
            return replace(result_for(check, status, outcome.trouble), environment=True), tuple(findings)
        if not outcome.green:
            said = outcome.opaque or "\n".join(each.message for each in outcome.findings)
            which = f"the message of {message.commit[:10]}" if message.commit else "the commit message"
            severity = Severity.WARNING if check.advisory else Severity.ERROR
            findings.append(Finding(check.id, "message", f"{which} is refused; {said}", severity=severity))
            log = outcome.log
    result = result_for(check, CheckStatus.FAILED if findings else CheckStatus.PASSED)
    return replace(result, seconds=seconds, log=log), tuple(findings)


def _of_command(check: Check, message: Message, context: RunContext) -> Outcome:
    repository = context.repository
    binding = bind(check, context.profile, repository.root)
    if binding.unavailable:
        return Outcome(trouble=binding.unavailable, missing=True)
    placed = workdir.in_place(binding, repository, repository.tree(context.candidate.tree))
    copy = places.scratch_name(repository.cache_dir)
    file = str(message.file or copy)
    argv = tuple(
        filled(word, [file]) if check.shell else word.replace(PLACEHOLDER, file) for word in check.argv
    )
    try:
        copy.write_bytes(message.text)
        return execute(
            binding, argv, placed, check.timeout or context.timeout, context.cancellation, context.redact
        )
    finally:
        copy.unlink(missing_ok=True)


def _of_hook(check: Check, message: Message, context: RunContext, installer: Installer) -> Outcome:
    hook = check.hook_config
    assert hook
    installed = installer.install([hook])[hook]
    if installed.trouble:
        return Outcome(trouble=context.redact(installed.trouble))
    needs = mirrors.needs_dependencies(hook, installed, [f"{check.dir}/.git/COMMIT_EDITMSG"])
    binding = mirrors.project_binding(check, context.profile, context.repository.root) if needs else None
    try:
        with mirrors.fresh(context, check.id, context.candidate.tree, context.head, binding) as place:
            file = place.mirror.root / ".git/COMMIT_EDITMSG"  # Some hooks look for it there by themselves.
            place.mirror.slot.write(file, message.text)
            arguments = ("--commit-msg-filename", str(file))
            job = running.Job(
                installer.framework, "commit-msg", (), check.timeout or context.timeout, arguments
            )
            call = job.call([hook], place)
            edited = file.read_bytes() if file.is_file() else message.text
    except TooLargeError as error:
        return Outcome(trouble=f"it needs a copy of the project, and {error}")
    result = running.Result(call, call.reports.get(0), str(place.mirror.root))
    outcome = reading.read(check, result, place.mirror.tree, context.redact).printed
    if message.file and outcome.green and edited != message.text:
        saving.replace(message.file, edited)
    return outcome
