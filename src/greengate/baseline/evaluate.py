"""One check, from running it to saying whether the change broke it. `_evaluate` shows the order."""

from __future__ import annotations

from functools import partial

from greengate import globs, secrets
from greengate.baseline import dependencies, results
from greengate.baseline.compare import Comparison, also_excused_by, either, stated, without_old_warnings
from greengate.baseline.lookup import BaselineLookup, is_service_down
from greengate.baseline.overlap import beside_the_base
from greengate.baseline.retry import repeated, retry
from greengate.baseline.runner import CheckRunner
from greengate.model import (
    Check,
    CheckResult,
    CheckStatus,
    Counts,
    Finding,
    Kind,
    Mode,
    Severity,
    ShardPart,
    State,
)
from greengate.run import narrow, select, workdir
from greengate.run.fixes import fix_command
from greengate.run.outcome import Outcome
from greengate.text import plural, some_of
from greengate.tools.tool import Argv
from greengate.values import replace

#: A check's line in the report, and its findings.
Evaluated = tuple[CheckResult, tuple[Finding, ...]]


def result_for(check: Check, status: CheckStatus, reason: str | None = None) -> CheckResult:
    command = secrets.redact(check.command)
    return CheckResult(
        check.id, check.kind, check.dir, command, status, reason=reason, advisory=check.advisory
    )


def evaluate(runner: CheckRunner) -> Evaluated:
    """On the user's dependencies, or on the candidate's own where those do not serve and an install is allowed."""
    installs = runner.context.installs
    if installs.is_allowed and dependencies.is_behind(runner) and dependencies.can_install(runner):
        return _evaluate_installed(runner)
    result, findings = _evaluate(runner)
    is_undecided = result.status in (CheckStatus.UNAVAILABLE, CheckStatus.INCOMPLETE)
    if (is_undecided or installs.is_possible) and dependencies.would_help(runner, result, findings):
        if dependencies.note_refusal(runner):
            remedy = "Or run `greengate allow install` to have the dependencies installed in a copy"
            result = replace(result, reason=f"{(result.reason or '').rstrip('.')}. {remedy}")
        elif is_undecided or isinstance(dependencies.with_its_own(runner), CheckRunner):
            for entry in [each for each in runner.context.finished if each[0] is runner]:
                runner.context.finished.remove(entry)
            return _evaluate_installed(runner)
    if result.status is CheckStatus.UNAVAILABLE:
        return result, findings
    return result, (*findings, *dependencies.not_installed(runner))


def _evaluate_installed(runner: CheckRunner) -> Evaluated:
    own = dependencies.with_its_own(runner)
    return (
        (result_for(runner.check, CheckStatus.INCOMPLETE, own), ())
        if isinstance(own, str)
        else _evaluate(own)
    )


def _evaluate(runner: CheckRunner) -> Evaluated:
    context, check = runner.context, runner.check
    if runner.binding.unavailable:
        return replace(
            result_for(check, CheckStatus.UNAVAILABLE, runner.binding.unavailable), environment=True
        ), ()
    outcome, files, argv = _run_candidate(runner)
    is_whole = argv is None and not outcome.narrowed
    lookups = [BaselineLookup(runner, base, files, whole=is_whole) for base in context.bases]
    outcome, comparison = _compare_with_bases(runner, outcome, argv, lookups)
    if files is None:
        results.store(runner, outcome, argv)

    findings = (
        replace(each, source=check.id)
        for each in (*comparison.findings, *outcome.flaky, *_not_run(runner, outcome, comparison))
    )
    kept = (_unless_outdated(runner, each) for each in findings if not context.is_dropped(each))
    comparison, missing = _without_missing_packages(runner, replace(comparison, findings=tuple(kept)))
    if missing and not comparison.errors(State.NEW):
        outcome = replace(
            outcome, trouble=f"{some_of(missing)} is declared, and cannot be imported", missing=True
        )
    if lookups and comparison.errors(State.NEW) and context.is_accepted(check.id):
        comparison = _accepted(runner, comparison)
    if comparison.escalated and not lookups[0].tightened_by:
        comparison = without_old_warnings(comparison)
    return _conclude(runner, outcome, comparison, lookups, argv)


def _run_candidate(runner: CheckRunner) -> tuple[Outcome, list[str] | None, Argv | None]:
    """The candidate's outcome, and the files or the command that it was narrowed to."""
    context, check, tool = runner.context, runner.check, runner.binding.tool
    change = context.bases[0].change if context.bases and context.touched is not None else None
    touched, by_imports = context.touched or (), context.may_follow_imports
    files = (
        narrow.files_to_check(check, tool, runner.inputs, change, touched, by_imports=by_imports)
        if change
        else None
    )
    if files is not None:
        on_files = results.on_files(runner, files, only_stored=True) or beside_the_base(
            runner, files, lambda: results.on_files(runner, files) or Outcome()
        )
        if not _may_skip_a_red_file(runner, on_files):
            return on_files, files, None
    is_cacheable = results.is_cacheable(runner)
    is_split = bool(context.shard and select.is_split(check))
    if is_cacheable and (stored := results.load(runner)):
        return replace(stored, part=ShardPart(is_whole=True) if is_split else None), None, None
    if (
        change
        and context.may_narrow_tests
        and not is_split
        and (argv := narrow.related_command(check, tool, runner.inputs, change))
    ):
        outcome = (results.load(runner, argv) if is_cacheable else None) or _run(runner, argv)
        if outcome.tests_run != 0:
            return outcome, None, argv
    return beside_the_base(runner, None, lambda: _run(runner, None)), None, None


def _run(runner: CheckRunner, argv: Argv | None) -> Outcome:
    if runner.check.kind is not Kind.TEST:
        return runner.run(argv)
    from greengate.baseline.instrumented import run_tests

    return run_tests(runner, argv)


def _may_skip_a_red_file(runner: CheckRunner, outcome: Outcome) -> bool:
    """Whether the whole check may skip a red file: many heed `.gitignore`, but not for a file that is named."""
    red = sorted({finding.path for finding in outcome.findings if finding.path})
    if not red or narrow.takes_files(runner.check):
        return False
    return bool(runner.context.repository.ignored_among(red, tracked_too=True))


def _compare_with_bases(
    runner: CheckRunner, outcome: Outcome, argv: Argv | None, lookups: list[BaselineLookup]
) -> tuple[Outcome, Comparison]:
    """The outcome once failed tests were tried again, and the state of each of its findings."""
    if outcome.aborted:
        return outcome, Comparison()
    if outcome.green:
        return outcome, lookups[0].fixed(outcome) if len(lookups) == 1 else Comparison()
    stored = lookups[0].from_storage(outcome) if lookups else None
    if stored and stored.is_excused and not stored.runs_wanted:
        return outcome, stored
    outcome = retry(runner, outcome, argv)
    if outcome.green:
        return outcome, Comparison()
    if not lookups:
        return outcome, _without_a_base(outcome, runner.context.mode)
    rerun = partial(repeated, runner, argv=argv)
    comparison = lookups[0].compare(outcome, rerun)
    for former in lookups[0].of_former_projects(comparison.errors(State.NEW)):
        comparison = also_excused_by(comparison, former.compare(outcome, rerun))
    for other in lookups[1:]:
        if not comparison.is_excused:
            comparison = either(comparison, other.compare(outcome, rerun))
    return outcome, comparison


def _without_a_base(outcome: Outcome, mode: Mode) -> Comparison:
    if outcome.trouble:
        return Comparison(doubt=f"it could not run. Fix its set-up; {outcome.trouble}")
    findings = (Finding("", "failed", outcome.opaque),) if outcome.opaque else outcome.findings
    return Comparison(stated(findings, State.KNOWN if mode is Mode.RECORD else State.NEW))


def _not_run(runner: CheckRunner, outcome: Outcome, comparison: Comparison) -> list[Finding]:
    """An old failure in a test's set-up or import is known, but that test says nothing about the change."""
    if runner.check.kind is not Kind.TEST or not (runner.context.bases and outcome.tests_run):
        return []
    stuck = [each for each in comparison.errors(State.KNOWN) if each.in_set_up or each.path in outcome.unread]
    if not stuck:
        return []
    paths = list(dict.fromkeys(each.path or runner.check.dir for each in stuck))
    message = (
        f"Tests in {some_of(paths)} did not run, so they did not check your change. "
        f"They already failed in their set-up or import: {stuck[0].message}"
    )
    return [Finding("", "not-run", message, stuck[0].path, stuck[0].line, severity=Severity.WARNING)]


def _unless_outdated(runner: CheckRunner, finding: Finding) -> Finding:
    """An error inside a git-ignored file that is older than the change would not be in a clean checkout."""
    context, path = runner.context, finding.path
    if not (path and context.bases) or finding.state is not State.NEW or path in runner.tree.paths:
        return finding
    file = next((each for each in context.ignored.files if each.path == path), None)
    if file is None or file.stamp[1] > runner.once("edited", lambda: _last_edit_ns(runner)):
        return finding
    message = (
        f"{finding.message} (this git-ignored file is older than the change: generate it again, or delete it)"
    )
    return replace(finding, message=message, severity=Severity.WARNING)


def _last_edit_ns(runner: CheckRunner) -> int:
    """A deletion or a move shows in the time of the folder that held the file."""
    root = runner.context.repository.root
    paths = runner.context.bases[0].change.paths
    places = (next(root / name for name in globs.ancestors(path) if (root / name).exists()) for path in paths)
    return max((place.stat().st_ctime_ns for place in places), default=0)


def _without_missing_packages(runner: CheckRunner, comparison: Comparison) -> tuple[Comparison, list[str]]:
    """Importing a dependency that is declared and not installed is the machine's fault."""
    messages = {finding.message for finding in comparison.errors(State.NEW)}
    if not messages:
        return comparison, []
    placed = workdir.in_place(runner.binding, runner.context.repository, runner.tree)
    if runner.binding.installed:
        placed = replace(placed, root=runner.binding.installed[0].root)
    own = {project.name for base in runner.context.bases for project in base.profile().projects}
    absent = {
        message: name
        for message in messages
        for ecosystem in runner.binding.ecosystems
        if (name := ecosystem.missing_package(placed, message)) and name not in own
    }
    findings = (
        replace(each, state=State.UNDECIDED) if each.state is State.NEW and each.message in absent else each
        for each in comparison.findings
    )
    return replace(comparison, findings=tuple(findings)), sorted(set(absent.values()))


def _accepted(runner: CheckRunner, comparison: Comparison) -> Comparison:
    lines = runner.context.bases[0].lines
    taken = {
        each for each in comparison.errors(State.NEW) if each.path and not lines.is_on_changed_line(each)
    }
    if not taken:
        return comparison
    message = f"{plural(len(taken), 'new finding')} in unchanged lines accepted as known"
    notice = Finding(runner.check.id, "accepted", message, severity=Severity.NOTICE)
    findings = (replace(each, state=State.KNOWN) if each in taken else each for each in comparison.findings)
    return replace(comparison, findings=(*findings, notice))


def _conclude(
    runner: CheckRunner,
    outcome: Outcome,
    comparison: Comparison,
    lookups: list[BaselineLookup],
    argv: Argv | None,
) -> Evaluated:
    binding, check, findings = runner.binding, runner.check, comparison.findings
    new = comparison.errors(State.NEW)
    uninstalled = outcome.missing and (not new or any(each.altered_dependencies for each in lookups))
    if uninstalled:
        remedy = f"Run `{binding.install}`" if binding.install else "Install it"
        status, findings = CheckStatus.UNAVAILABLE, ()
        reason: str | None = f"something that it needs is not installed. {remedy}; {outcome.trouble}"
    elif new:
        undecided = comparison.doubt if comparison.errors(State.UNDECIDED) else None
        status, reason = CheckStatus.FAILED, _why_unchanged_code_fails(check, new, lookups) or undecided
    elif reason := _why_incomplete(runner, outcome, comparison):
        status = CheckStatus.INCOMPLETE
    else:
        status = CheckStatus.KNOWN if comparison.errors(State.KNOWN) else CheckStatus.PASSED
    if check.advisory:
        findings = tuple(
            replace(each, severity=Severity.WARNING) if each.severity is Severity.ERROR else each
            for each in findings
        )
    if status in (CheckStatus.PASSED, CheckStatus.KNOWN):
        runner.context.finished.append((runner, outcome, argv is None and not outcome.narrowed))
    fix = fix_command(binding, runner.context.repository.root, outcome, new, runner.context.touched)
    result = replace(
        result_for(replace(check, argv=argv) if argv else check, status, reason),
        tests=_counts(outcome, argv) if check.kind is Kind.TEST else None,
        part=outcome.part,
        cached=outcome.cached,
        seconds=outcome.seconds,
        log=outcome.log,
        fix=fix and secrets.redact(fix),
        environment=bool(uninstalled or outcome.aborted or (not new and is_service_down(outcome))),
    )
    return result, findings


def _counts(outcome: Outcome, argv: Argv | None) -> Counts | None:
    ran, left_out = outcome.tests_run, None if argv else outcome.left_out
    return None if ran is None else Counts(ran, None if left_out is None else ran + left_out)


def _why_incomplete(runner: CheckRunner, outcome: Outcome, comparison: Comparison) -> str | None:
    """Why a run in which nothing new was found still proves nothing."""
    context = runner.context
    if outcome.aborted:
        return outcome.trouble
    if comparison.doubt and (not outcome.readable or comparison.errors(State.UNDECIDED)):
        return comparison.doubt
    if outcome.doubt:
        return (
            f"it ran in a copy of the project, and may have checked other code than yours: {outcome.doubt}. "
            "Commit or stash your other edits, so that it can run in the work tree"
        )
    if outcome.tests_run == 0 and runner.check.kind is Kind.TEST and not outcome.narrowed:
        if failure := next(iter(outcome.findings), None):
            return f"no test got past its set-up or import. Fix this, and run again: {failure.message}"
        return f"no test ran. Add one, or run `greengate config set checks.{runner.check.id}.enabled false`"
    if context.mode is Mode.RECORD:
        return None
    if outcome.stopped:
        return f"an old failure stops it early, and may hide a new one: {outcome.stopped}. Fix that failure first"
    for path in outcome.unread if context.bases else ():
        if context.bases[0].lines.is_edited(path) and not context.is_dropped(Finding("", "", "", path)):
            return f"an old error keeps it from reading {path}, which the change edits. Fix that error first"
    return None


def _why_unchanged_code_fails(check: Check, new: list[Finding], lookups: list[BaselineLookup]) -> str | None:
    if not lookups or check.kind in (Kind.TEST, Kind.BUILD):
        return None
    in_old_code = any(each.path and not lookups[0].base.lines.is_on_changed_line(each) for each in new)
    if not in_old_code or not (cause := lookups[0].tightened_by):
        return None
    return (
        f"the change {cause}, so what it now finds in unchanged code is new. To adopt the rule without fixing "
        f"that first, run with `--accept {check.id}`, and end the commit message with `Greengate-Accept: {check.id}`"
    )
