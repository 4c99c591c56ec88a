"""One CI job: find its base, check, and leave records for later jobs."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from greengate.commands.ci.bases import Search
from greengate.commands.ci.systems import Job
from greengate.errors import CannotJudgeError, GreengateError
from greengate.gate import strictness
from greengate.gate.request import Request
from greengate.model import CheckStatus, Finding, Mode, State, Tier, Verdict
from greengate.repo.clone import Clone, trust_checkout
from greengate.repo.repository import Repository
from greengate.values import replace

RunGate = Callable[[Request], Verdict]


def check_job(
    request: Request,
    job: Job | None,
    run_gate: RunGate,
    *,
    record: bool | None = None,
    all_known: bool = False,
) -> Verdict:
    """`record` None leaves records on the default branch alone. `job` is None in a system that we do not know.

    `all_known` adds the static checks' old findings in the files and projects that the change leaves alone.
    """
    if request.base and request.mode is Mode.ALL:
        raise GreengateError("--base and --all exclude each other.", "Give one of them.")
    if not (job or request.base or request.mode is Mode.ALL):
        raise GreengateError(
            "greengate does not recognise this CI system, so it cannot tell what changed.",
            "Name the base, as in `greengate ci --base origin/main`; or give `--all`, where every failure counts.",
        )
    trust_checkout(request.directory)
    try:
        search = _search(request, job or Job())
        verdict = run_gate(_with_bases(request, search))
    except CannotJudgeError as error:
        return strictness.unjudged(error)
    if record is None:
        # Each shard would hold a part of the records, and a later job restores one cache.
        record = not request.shard and bool(search.job.branch) and search.is_on_default_branch
    if record and request.use_cache:
        _whole_tree(replace(request, mode=Mode.RECORD), verdict, run_gate)
    return _with_all_known(request, verdict, run_gate) if all_known else verdict


def _search(request: Request, job: Job) -> Search:
    repository = Repository.open(request.directory)
    if not (repository.head and repository.head.commit):
        raise CannotJudgeError(
            f"{repository.root} is not a git checkout, or has no commit.",
            "Check the repository out first, with git installed in the job's image.",
        )
    return Search(job, Clone(repository), repository.head.commit)


def _with_bases(request: Request, search: Search) -> Request:
    if request.mode is Mode.ALL:
        return request
    bases = search.named(request.base) if request.base else search.implied()
    if not bases:
        return replace(request, mode=Mode.ALL)
    search.clone.fetch_change(search.head, bases)
    return replace(request, base=bases[0], also_known=tuple(bases[1:]))


def _with_all_known(request: Request, verdict: Verdict, run_gate: RunGate) -> Verdict:
    tiers = tuple(tier for tier in (Tier.FAST, Tier.LINT) if tier in (request.tiers or Tier))
    if verdict.counts_all or not tiers:
        return verdict
    told = {each.fingerprint for each in verdict.findings if each.state is not State.FIXED}
    whole = _whole_tree(replace(request, tiers=tiers, mode=Mode.ALL), verdict, run_gate)
    rest = (replace(each, state=State.KNOWN) for each in whole if each.path and each.fingerprint not in told)
    return replace(verdict, findings=(*verdict.findings, *rest))


def _whole_tree(request: Request, verdict: Verdict, run_gate: RunGate) -> tuple[Finding, ...]:
    """A further run, of all the files. It decides nothing about this job."""
    hopeless = (CheckStatus.INCOMPLETE, CheckStatus.UNAVAILABLE)
    skip = (*request.skip, "syntax", "review", *(c.id for c in verdict.checks if c.status in hopeless))
    with suppress(GreengateError):
        return run_gate(replace(request, base=None, skip=skip)).findings
    return ()
