"""All that a migration will do, worked out before anything is written."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from greengate import globs
from greengate.commands.files import changing
from greengate.commands.install import git, leftovers
from greengate.commands.install.leftovers import Step
from greengate.commands.migrate import files
from greengate.commands.migrate.jobs import Converter, Fate, Outcome
from greengate.config.layers import Layer
from greengate.detect import git_hooks, hooks
from greengate.detect.git_hooks import Job
from greengate.detect.survey import Survey
from greengate.errors import GreengateError
from greengate.gate import policy as reading
from greengate.gate.request import Policy
from greengate.model import Grant, Hook
from greengate.repo import snapshot
from greengate.repo.hooks_folder import KEPT
from greengate.repo.repository import Repository
from greengate.store import saving
from greengate.text import plural, some_of
from greengate.values import frozen

SETTINGS = "greengate.toml"
_FRAMEWORKS = ("pre-commit", "prek")


@frozen
class Plan:
    outcomes: Sequence[Outcome]
    steps: Sequence[Step]
    #: What the user has still to do.
    advice: Sequence[str]
    #: How to undo it.
    way_back: Sequence[str]


def plan_for(repository: Repository) -> Plan:
    tree = repository.tree(snapshot.take(repository).tree)
    policy = reading.policy_of(repository, tree)
    survey = Survey(tree, policy.settings.ignore)
    listed = [hook for path in hooks.configurations(survey) for hook in hooks.hooks_in(survey, path)]
    jobs = git_hooks.jobs(survey)
    for problem in survey.problems:
        raise GreengateError(
            f"{problem.path} cannot be read, so nothing was changed: {problem.message}.",
            "Correct it, and run again.",
        )
    folder = leftovers.folder_without_husky(repository)
    git.refuse_if_unable(folder)

    # Git hooks that greengate does not have stay with the old runner.
    scripts = git_hooks.husky_scripts(survey)
    for path in _ignored_husky_scripts(repository, survey):
        scripts.append(path)
        obstacle = "git ignores this script, so it was not read"
        jobs.append(Job("husky", path, path.rpartition("/")[2], "", "its script", obstacle=obstacle))
    forwarded = [path for path in scripts if path.rpartition("/")[2] not in git.HOOKS]
    wanted = {(job.runner, job.stage) for job in jobs if job.stage not in git.HOOKS}

    def is_replaced(runner: str, hook: Path) -> bool:
        stage = hook.name.partition(".")[0]
        if runner in _FRAMEWORKS:
            return stage in git.HOOKS
        return (runner, stage) not in wanted

    staying = {
        stage: runner
        for stage in git_hooks.GIT_HOOKS
        if (runner := leftovers.runner_of(folder.path / stage))
        and not is_replaced(runner, folder.path / stage)
    }
    converter = Converter(survey, policy.profile, policy.settings)
    outcomes = [
        *(_hook_outcome(hook, policy, staying) for hook in listed),
        *_job_outcomes(jobs, converter, {*staying, *(path.rpartition("/")[2] for path in forwarded)}),
    ]
    manifests = dict(_manifests(repository, survey))
    steps = [
        *_settings(repository, policy, converter),
        *(step for step, _ in manifests.values()),
        *leftovers.remove_hooks(repository, is_replaced),
        *leftovers.forward_to_husky_scripts(repository, forwarded),
        *leftovers.unset_hooks_path(repository),
    ]
    runners = {job.runner for job in jobs}
    way_back = [
        *(f"put {was} back in {path}" for path, (_, was) in manifests.items()),
        *(f"`{_framework(repository, listed)} install`" for _ in listed[:1]),
        *(["`npm run prepare`, or install the dependencies again"] * ("husky" in runners)),
        *(["`lefthook install`"] * ("lefthook" in runners)),
    ]
    return Plan(outcomes, steps, list(_advice(survey, jobs, outcomes, staying, folder.path)), way_back)


def _ignored_husky_scripts(repository: Repository, survey: Survey) -> list[str]:
    husky = leftovers.husky_folder(repository)
    present = (husky / name for name in git_hooks.GIT_HOOKS if (husky / name).is_file()) if husky else ()
    return [path for path in map(repository.relative, present) if not survey.has(path)]


def _framework(repository: Repository, listed: Sequence[Hook]) -> str:
    installed = leftovers.runner_of(leftovers.folder_without_husky(repository).path / "pre-commit")
    return "prek" if installed == "prek" or listed[0].file.endswith(".toml") else "pre-commit"


def _hook_outcome(hook: Hook, policy: Policy, staying: Mapping[str, str]) -> Outcome:
    outcome = partial(Outcome, hook.file, hook.id)
    ours = [each for each in policy.profile.checks if each.hook_config and _is_same(each.hook_config, hook)]
    stages = hook.stages or ("pre-commit",)
    if set(stages) == {"manual"}:
        return outcome(Fate.KEPT, "runs only by hand, as before. `greengate detect` shows how")
    if set(stages).isdisjoint(git.HOOKS):
        if runner := next((staying[stage] for stage in stages if stage in staying), None):
            return outcome(Fate.KEPT, f"{runner} still runs it, on old problems too")
        return outcome(Fate.LOST, f"greengate does not run it. `pre-commit install -t {stages[0]}` does")
    if not ours:
        if any(entry.command and entry.id == hook.id for entry in policy.settings.checks):
            return outcome(Fate.CHANGED, "your `[[checks]]` entry of this id runs in its place")
        return outcome(Fate.LOST, "your settings turn its check off or replace it")
    names = some_of([f"`{each.id}`" for each in ours], 4)
    if all(each.tool and not each.evidence.startswith(hook.file) for each in ours):
        return outcome(Fate.CHANGED, f"runs as {names}, with the arguments in {ours[0].evidence}")
    return outcome(Fate.KEPT, "" if [each.id for each in ours] == [hook.id] else f"runs as {names}")


def _is_same(one: Hook, other: Hook) -> bool:
    return (one.file, one.repo, one.entry) == (other.file, other.repo, other.entry)


def _job_outcomes(jobs: Sequence[Job], converter: Converter, staying: Collection[str]) -> Iterator[Outcome]:
    for job in jobs:
        outcome = partial(Outcome, f"{job.file} ({job.runner})", f"{job.pattern or job.stage}: {job.label}")
        if job.stage in git.HOOKS:
            if converted := converter.convert(job):
                yield outcome(*converted)
        elif job.stage in staying:
            yield outcome(Fate.KEPT, "runs as before, apart from greengate")
        else:
            yield outcome(Fate.LOST, f"greengate has no {job.stage} hook, and this clone has none either")


def _settings(repository: Repository, policy: Policy, converter: Converter) -> Iterator[Step]:
    values: dict[str, object] = {}
    required = policy.settings.require_grants
    if any(check.hook for check in policy.profile.checks) and Grant.HOOKS not in required:
        values["require_grants"] = [*map(str, required), str(Grant.HOOKS)]
    path = repository.root / SETTINGS
    before = _read(path)
    # A `false` that the user wrote stands.
    if converter.fixes and not policy.settings.fix_on_commit and "fix_on_commit" not in before:
        values["fix_on_commit"] = True
    entries = list(converter.entries.values())
    if values or entries:
        after = files.with_settings(before, values, entries).encode()
        reading.validated([Layer(f"What migrate would write to {SETTINGS}", "toml", after)])
        added = [f"{key} = {json.dumps(value)}" for key, value in values.items()]
        added += [
            f"the {plural(len(entries), 'check').partition(' ')[2]} {', '.join(each.id for each in entries)}"
        ] * bool(entries)
        yield Step(f"write to {SETTINGS}: {'; '.join(added)}", partial(saving.replace, path, after))


def _manifests(repository: Repository, survey: Survey) -> Iterator[tuple[str, tuple[Step, str]]]:
    """Each package.json whose scripts would take the hooks back, with its edit and its scripts as they were."""
    for name in survey.find(".", "package.json"):
        text = survey.text(name)
        if ("husky" in text or "lefthook" in text) and not survey.is_example(globs.parent(name)):
            path = repository.root / name
            after, changed = files.without_hook_installs(_read(path))
            if changed:
                scripts = " and ".join(f"`{script}`" for script in changed)
                said = f"edit {name}, so that {scripts} no longer installs the old hooks"
                was = json.dumps(changed, ensure_ascii=False)[1:-1]
                yield name, (Step(said, partial(saving.replace, path, after.encode())), was)


def _read(path: Path) -> str:
    with changing(path):
        data = path.read_bytes() if os.path.exists(path) else b""
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise GreengateError(
            f"{path.name} is not UTF-8, so nothing was changed.", "Save it as UTF-8, and run again."
        ) from None


def _advice(
    survey: Survey, jobs: Sequence[Job], outcomes: Sequence[Outcome], staying: Mapping[str, str], folder: Path
) -> Iterator[str]:
    if any(each.fate is Fate.LOST for each in outcomes):
        yield (
            f"To keep what is lost, add a `[[checks]]` entry to {SETTINGS}. A script that must run as it is can go "
            f"in {folder}, as HOOK{KEPT}: greengate's hook runs that first."
        )
    manifest = survey.manifest(".", "package.json").lenient()
    packages = [name for group in ("dependencies", "devDependencies") for name in manifest.table(group)]
    for package in (name for name in packages if "lefthook" in name):
        when = "Once it runs nothing else, remove" if "lefthook" in staying.values() else "Remove"
        yield (
            f"The package {package} takes the hooks back whenever it is installed. {when} it from package.json; "
            "until then, run `greengate migrate` again after installing it."
        )
    if jobs:
        yield "The old runner's files are left as they are. Delete them once everyone has switched."
