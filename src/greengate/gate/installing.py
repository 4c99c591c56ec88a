"""The `install` grant. Only a run shows whether it is needed, so it is asked for after one."""

from __future__ import annotations

from dataclasses import replace

from greengate.baseline.installs import Installs
from greengate.gate.request import Policy, Request
from greengate.model import Grant, Stage
from greengate.repo.repository import Repository
from greengate.store import preferences


def installs_for(request: Request, policy: Policy) -> Installs:
    in_ci = request.stage is Stage.CI
    is_required = in_ci and Grant.INSTALL in policy.settings.require_grants
    is_given = Grant.INSTALL in request.allow or policy.grants.get(Grant.INSTALL, False)
    return Installs(is_allowed=is_given or is_required, is_last_resort=in_ci)


def once_allowed(
    request: Request, repository: Repository, policy: Policy, installs: Installs
) -> Request | None:
    """The request to run again, if the run lacked the grant and the user now gives it."""
    if not (installs.refused and request.ask) or Grant.INSTALL in policy.grants:
        return None
    request.progress.pause()
    answer = request.ask(Grant.INSTALL, installs.refused)
    if answer is not None:
        preferences.set_grant(repository.common_dir, Grant.INSTALL, answer)
    return replace(request, allow=request.allow | {Grant.INSTALL}, out_of_order={}) if answer else None
