"""Storing what a check said of a tree, and finding it again."""

from __future__ import annotations

import time
from collections.abc import Sequence

from greengate import globs
from greengate.baseline.runner import CheckRunner
from greengate.model import Finding, Kind
from greengate.run import fingerprint, neighbours
from greengate.run.ignored import IgnoredFile
from greengate.run.narrow import takes_files
from greengate.run.outcome import Outcome, merged
from greengate.store import cache
from greengate.tools.tool import Argv
from greengate.values import replace

#: How long a result that depends on more than the tree serves as a baseline, in seconds.
BASELINE_LIFE = 3 * 86400
_MOST_FILE_RESULTS = 5000


def is_cacheable(runner: CheckRunner) -> bool:
    """Whether its result depends on nothing but what its key holds, and so may stand as a verdict."""
    check, binding, context = runner.check, runner.binding, runner.context
    if check.cache:
        return True
    if not binding.tool or check.kind in (Kind.TEST, Kind.BUILD):
        return False
    if not check.per_file and (
        binding.volatile or any(map(runner.inputs.may_read_in, context.ignored.uncounted))
    ):
        return False
    return not runner.once(
        "neighbours", lambda: neighbours.named_for(binding, runner.tree, context.repository.root)
    )


def ignored_inputs(runner: CheckRunner) -> list[IgnoredFile]:
    """The git-ignored files that it reads, less those that a prerequisite makes again from the tree."""
    reads = runner.inputs.is_config if runner.check.per_file else runner.inputs.reads
    remade = runner.outputs_of(*runner.prerequisites)
    files = (each for each in runner.context.ignored.files if reads(each.path))
    return [each for each in files if not any(globs.is_under(each.path, folder) for folder in remade)]


def load(runner: CheckRunner, argv: Argv | None = None) -> Outcome | None:
    found = runner.context.load(_key(runner, argv))
    if found and (is_cacheable(runner) or time.time() - found.finished_at < BASELINE_LIFE):
        return replace(found, cached=True, seconds=0.0)
    return None


def recorded_in_place(runner: CheckRunner) -> Outcome | None:
    """What the whole check said while this tree was the work tree, whatever was installed then."""
    return runner.context.load(cache.digest("in place", _content(runner)))


def store(runner: CheckRunner, outcome: Outcome, argv: Argv | None = None) -> None:
    if not outcome.worth_keeping or (outcome.doubt and not runner.base):
        return
    keys = [_key(runner, argv)]
    if argv is None and outcome.in_place:
        keys.append(cache.digest("in place", _content(runner)))

    def save() -> None:
        for key in keys:
            cache.save("results", key, replace(outcome, coverage=None, part=None))

    runner.context.store(save, unless_changed=runner.inputs if outcome.in_place else None)


def on_files(runner: CheckRunner, files: Sequence[str], *, only_stored: bool = False) -> Outcome | None:
    """What it says of just these files. A tool that reads one at a time sees each version once."""
    if not is_cacheable(runner):
        return None if only_stored else runner.run_on(files)
    if (runner.check.per_file or not takes_files(runner.check)) and (whole := load(runner)):
        return whole.about(files)
    if not runner.check.per_file:
        outcome = load(runner, ("files", *files))
        if outcome is None and not only_stored:
            store(runner, outcome := runner.run_on(files), ("files", *files))
        return outcome
    rules = (fingerprint.command(runner.check), runner.inputs.rules_digest(runner.tree), _machine(runner))
    key = cache.digest("files", *rules)
    seen = _by_version(key) if runner.context.use_cache else {}
    versions = {path: (path, runner.tree.object_id(path)) for path in files}
    unseen = [path for path in files if versions[path] not in seen]
    known = Outcome(tuple(finding for path in files for finding in seen.get(versions[path], ())), cached=True)
    if not unseen or only_stored:
        return None if unseen else known
    fresh = runner.run_on(unseen)
    by_path: dict[str | None, list[Finding]] = {path: [] for path in unseen}
    for finding in fresh.findings:
        by_path.setdefault(finding.path, []).append(finding)
    if fresh.readable and not (fresh.stopped or fresh.unexplained) and len(by_path) == len(unseen):
        learnt = {versions[path]: tuple(by_path[path]) for path in unseen if path not in fresh.unread}

        def save() -> None:
            # Read again: the other side of the change adds to the same entry.
            cache.save(
                "results", key, dict(list({**_by_version(key), **learnt}.items())[-_MOST_FILE_RESULTS:])
            )

        runner.context.store(save, unless_changed=runner.inputs if fresh.in_place else None)
    return merged([fresh, known])


def _by_version(key: str) -> dict[tuple[str, str], tuple[Finding, ...]]:
    """What a tool that reads one file at a time said of each path and blob, under one set of rules."""
    return cache.load("results", key, dict) or {}


def _key(runner: CheckRunner, argv: Argv | None) -> str:
    return cache.digest(_content(runner), _machine(runner), argv or runner.check.argv)


def _content(runner: CheckRunner) -> str:
    return cache.digest(fingerprint.command(runner.check), runner.inputs.digest(runner.tree))


def _machine(runner: CheckRunner) -> str:
    def compute() -> str:
        context = runner.context
        return cache.digest(
            fingerprint.machine(
                runner.binding, context.repository.root, context.timeout, context.cancellation
            ),
            [(each.path, each.stamp[:2]) for each in ignored_inputs(runner)],
            runner.outputs_of(*runner.prerequisites),
            runner.without_generated_since_ns,
        )

    return runner.once("machine", compute)
