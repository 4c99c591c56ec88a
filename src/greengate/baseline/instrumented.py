"""The candidate's run of a test check: only the tests that the change can reach, or one shard's, and measured."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from greengate import system
from greengate.baseline import results
from greengate.baseline.lookup import BaselineLookup
from greengate.baseline.retry import selection_of
from greengate.baseline.runner import CheckRunner
from greengate.errors import GreengateError
from greengate.model import Change, Mode, ShardPart
from greengate.run import fingerprint, narrow
from greengate.run.outcome import Outcome
from greengate.store import cache, places
from greengate.tools.instrumenting import Observed, Wanted
from greengate.tools.tool import Argv
from greengate.values import frozen, replace


@frozen
class StoredRecord:
    """What a runner recorded of its tests, and the files that they saw."""

    record: bytes
    tree: str
    #: The size and time of each git-ignored input, and the files that the tests themselves write.
    ignored: Mapping[str, tuple[int, int]]
    written: frozenset[str]


def run_tests(runner: CheckRunner, argv: Argv | None = None) -> Outcome:
    """With any doubt of a partial run, every test runs."""
    tool = runner.binding.tool
    if not (tool and tool.instrument) or narrow.takes_files(runner.check):
        return runner.run(argv)
    shard = runner.context.shard if tool.splits else None
    outcome, observed = _attempt(runner, argv, shard, may_select=True)
    if outcome.narrowed and not outcome.aborted and not (observed and _stands(runner, outcome, observed)):
        spent = outcome.seconds
        outcome, observed = _attempt(runner, argv, None, may_select=False)
        outcome = replace(outcome, seconds=outcome.seconds + spent)
    if observed is None and not outcome.aborted:
        plain = runner.run(argv)
        outcome = replace(plain, seconds=plain.seconds + outcome.seconds)
    return replace(outcome, part=outcome.part or ShardPart(is_whole=True)) if shard else outcome


def _attempt(
    runner: CheckRunner, argv: Argv | None, shard: tuple[int, int] | None, *, may_select: bool
) -> tuple[Outcome, Observed | None]:
    """Without `Observed`, the outcome may be that of our additions, and not of the code."""
    context, binding, tool = runner.context, runner.binding, runner.binding.tool
    assert tool and tool.instrument  # noqa: PT018
    records = tool.records and context.may_narrow_tests and context.use_cache and not context.shard
    stored, changes = _record_of(runner) if records and may_select else (None, [])
    folder = places.scratch_name(context.repository.cache_dir)
    wanted = Wanted(
        argv=argv or runner.check.argv,
        dir=runner.check.dir,
        flags=tool.flags,
        variables=binding.variables,
        files=runner.tree,
        root=context.repository.root,
        folder=folder,
        lines={
            path: lines for path, lines in context.lines_to_measure().items() if runner.inputs.reads(path)
        },
        shard=shard,
        records=records,
        record=stored.record if stored else None,
        changes=changes,
    )
    try:
        folder.mkdir(mode=0o700, parents=True)
        added = tool.instrument(wanted)
        if added is None:
            return runner.run(argv), Observed()
        if added.flags is None:
            outcome = Outcome(tests_run=0, passed=())
        else:
            variables = {**binding.variables, **added.variables}
            changed = replace(binding, tool=replace(tool, flags=added.flags), variables=variables)
            outcome = replace(runner, binding=changed).run(added.argv or argv)
        observed = added.read()
    except OSError as error:
        raise places.unwritable(context.repository.cache_dir, error) from None
    finally:
        system.remove_tree(folder)
    # Measuring rewrites the code, and so moves or rewords an error that keeps it from loading.
    is_disturbed = not tool.records and not shard and any(not each.test for each in outcome.findings)
    if observed is None or not outcome.readable or is_disturbed:
        return replace(
            outcome, narrowed=bool(shard or (stored and (not observed or observed.left_out)))
        ), None
    if observed.record and not outcome.doubt:
        _store(runner, observed.record, observed.written | (stored.written if stored else frozenset()))
    return replace(
        outcome,
        narrowed=observed.left_out != 0,
        left_out=observed.left_out,
        coverage=outcome.coverage or observed.coverage,
        part=_part(outcome, observed) if shard else None,
    ), observed


def _stands(runner: CheckRunner, outcome: Outcome, observed: Observed) -> bool:
    """A test that fails in a part of the suite may need one that was left out. Then it fails on the base too."""
    failures = [each for each in outcome.findings if each.test]
    if not failures or observed.fails_as_recorded:
        return True
    if not runner.context.bases:
        return False
    lookup = BaselineLookup(runner, runner.context.bases[0], None, whole=False)
    moved = (replace(each, path=lookup.base.lines.backward(each.path)) for each in failures)
    old = tuple(each for each in moved if each.path)
    if not old or not lookup.runner:
        return True
    argv = selection_of(lookup.runner, Outcome(old))
    return argv is not None and lookup.current(argv).green


def _part(outcome: Outcome, observed: Observed) -> ShardPart:
    failed = ((each.path, each.test) for each in outcome.findings if each.test)
    tests = observed.shard_tests if observed.shard_tests is not None else (*(outcome.passed or ()), *failed)
    suite = None if observed.all_tests is None else cache.digest(_digests(observed.all_tests))
    return ShardPart(_digests(tests), suite)


def _digests(tests: Iterable[object]) -> tuple[str, ...]:
    return tuple(sorted({cache.digest(test)[:16] for test in tests}))


def _key(runner: CheckRunner) -> str:
    context = runner.context
    root = context.repository.root
    machine = runner.once(
        "tools", lambda: fingerprint.machine(runner.binding, root, context.timeout, context.cancellation)
    )
    return cache.digest("record", str(root), fingerprint.command(runner.check), machine)


def _ignored(runner: CheckRunner) -> dict[str, tuple[int, int]]:
    return {each.path: each.stamp[:2] for each in results.ignored_inputs(runner)}


def _record_of(runner: CheckRunner) -> tuple[StoredRecord | None, list[Change]]:
    """The record, if it still holds, with what differs from its tree and from each base."""
    context, inputs = runner.context, runner.inputs
    is_open = (
        runner.binding.volatile
        or runner.prerequisites
        or any(map(inputs.may_read_in, context.ignored.uncounted))
    )
    if context.mode is not Mode.CHANGE or context.touched is None or not context.bases or is_open:
        return None, []
    stored = cache.load("results", _key(runner), StoredRecord)
    if not stored or {path for path, _ in stored.ignored.items() ^ _ignored(runner).items()} - stored.written:
        return None, []
    changes = [base.change for base in context.bases]
    try:
        if stored.tree not in (context.candidate.tree, *(base.revision.tree for base in context.bases)):
            changes.append(context.repository.change(stored.tree, context.candidate.tree))
            for edit in changes[-1].edits:
                changes[-1].base.size(edit.old or "")
    except GreengateError:  # Its tree has been pruned.
        return None, []
    changes = [
        replace(
            change,
            edits=tuple(
                each
                for each in change.edits
                if inputs.reads(each.old or each.path) or inputs.reads(each.path)
            ),
        )
        for change in changes
    ]
    if any(inputs.is_config(path) for change in changes for path in change.paths):
        return None, []
    return stored, changes


def _store(runner: CheckRunner, record: bytes, written: frozenset[str]) -> None:
    key = _key(runner)
    stored = StoredRecord(record, runner.context.candidate.tree, _ignored(runner), written)
    runner.context.store(
        lambda: cache.save("results", key, stored), unless_changed=runner.inputs if runner.in_place else None
    )
