"""A check for each pre-commit hook: the catalogued tool's own check, or else one that the hook's runner runs."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from greengate import globs, tools
from greengate.detect import coverage, hooks, usage
from greengate.detect.calls import Call, calls_of
from greengate.detect.script import Script
from greengate.detect.shell import FILES
from greengate.detect.sources.hooks import as_script
from greengate.detect.survey import Survey
from greengate.model import Check, Grant, Hook, Kind
from greengate.values import replace

_RESERVED_IDS = ("syntax", "review", *Grant)


def with_hooks(survey: Survey, detected: Sequence[Check]) -> list[Check]:
    """The detected checks, which keep their ids, and then those of the other hooks."""
    checks = {check.id: check for check in detected}
    for path in hooks.configurations(survey):
        for hook in filter(hooks.is_a_check, hooks.hooks_in(survey, path)):
            if not _attach(survey, hook, checks):
                check = _own_check(hook, checks)
                checks[check.id] = check
    if not any(check.kind is Kind.MESSAGE and "commitlint" in check.id for check in checks.values()):
        checks |= {check.id: check for check in _commitlint(survey)}
    return list(checks.values())


def manual_checks(survey: Survey, others: Sequence[Check]) -> tuple[Check, ...]:
    """Once it is named, a manual hook runs as a commit's hook does."""
    checks = {check.id: check for check in others}
    for path in hooks.configurations(survey):
        for hook in filter(hooks.is_manual, hooks.hooks_in(survey, path)):
            entry = json.dumps({**json.loads(hook.entry), "stages": ["pre-commit"]})
            check = _own_check(replace(hook, entry=entry, stages=("pre-commit",)), checks)
            checks[check.id] = check
    return tuple(checks.values())[len(others) :]


def _commitlint(survey: Survey) -> Iterator[Check]:
    manifest = survey.manifest(".", "package.json").lenient()
    packages = {*manifest.table("dependencies"), *manifest.table("devDependencies")}
    settings = survey.first(".", "commitlint.config.*", ".commitlintrc", ".commitlintrc.*")
    evidence = settings or ("package.json (commitlint)" if "commitlint" in manifest else None)
    if evidence and not packages.isdisjoint(("@commitlint/cli", "commitlint")):
        argv = ("commitlint", "--edit", "{files}")
        yield Check("commitlint", Kind.MESSAGE, argv, evidence=evidence, ecosystem="node")


def _attach(survey: Survey, hook: Hook, checks: dict[str, Check]) -> bool:
    """Give the hook to the checks of the tool that it runs. True if they do all of its work."""
    script = as_script(hook)
    calls = calls_of(survey, script)
    if len(calls) != 1 or not calls[0].tool:
        return False
    call, tool = calls[0], tools.find(calls[0].tool)
    pinned = replace(hook, version=hooks.pinned_version(survey, hook, tool.command[0]))
    same = [each for each in checks.values() if each.tool == tool.name and globs.is_under(each.dir, call.dir)]
    free = [each for each in same if each.hook_config is None]
    # Where one tool has several hooks, each takes the check that was made from it.
    argv = usage.command_of(survey, script, call)
    made = [each for each in free if each.evidence == script.evidence and each.argv == argv]
    for check in made or free:
        checks[check.id] = replace(check, hook_config=pinned)
    return bool(free) and _does_its_work(survey, script, call, made or free)


def _does_its_work(survey: Survey, script: Script, call: Call, checks: Sequence[Check]) -> bool:
    # A hook that is given files checks those that the tool's settings leave out too.
    is_limited = FILES in call.words and any(check.limited_to for check in checks)
    if not is_limited and any(check.evidence == script.evidence for check in checks):
        return True
    tool = tools.find(call.tool or "")
    if FILES not in call.words:
        return coverage.is_repeated_by(survey, tool, call.dir, call.words, checks)
    named = coverage.hook_files(survey, script, tool, call.dir)
    files = coverage.code(survey, tool, call.dir) if named is None else named
    return coverage.is_repeated_by(survey, tool, call.dir, call.words, checks, files)


def _own_check(hook: Hook, taken: dict[str, Check]) -> Check:
    folder = globs.parent(hook.file)
    identity = name = hook.id if folder == "." else f"{folder}:{hook.id}"
    count = 1
    while identity in taken or identity in _RESERVED_IDS:
        count += 1
        identity = f"{name}-{count}"
    runner = "prek" if hook.file.endswith(".toml") else "pre-commit"
    return Check(
        id=identity,
        kind=Kind.MESSAGE if hook.stages == ("commit-msg",) else Kind.LINT,
        argv=(runner, "run", hook.id),
        dir=folder,
        evidence=f"{hook.file} ({hook.id})",
        # Its filters are partly in its own repository, so any file may start it, a document too.
        paths=("*" if folder == "." else f"/{folder}/",),
        hook_config=hook,
    )
