"""The grants that the checks of a commit or a push wait for, asked about as the hooks are installed."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from greengate.gate.policy import current_policy
from greengate.gate.request import Policy
from greengate.model import Check, Grant, Stage
from greengate.repo.repository import Repository
from greengate.run import builds
from greengate.store import preferences

Ask = Callable[[Grant, Sequence[Check]], bool | None]


def _undecided(terms: Policy) -> dict[Grant, list[Check]]:
    tiers = {*terms.settings.tiers_at(Stage.COMMIT), *terms.settings.tiers_at(Stage.PUSH)}
    checks = [check for check in terms.profile.checks if check.tier in tiers]
    # Without the build that it reads, a check gives no verdict.
    read = [project for check in checks for project in builds.read_by(check, terms.profile)]
    makers = [builds.maker_of(project, terms.profile) for project in read]
    checks = [check for check in terms.profile.checks if check in checks or check in makers]
    waiting = {grant: [check for check in checks if grant in check.grants] for grant in Grant}
    return {grant: found for grant, found in waiting.items() if found and grant not in terms.grants}


def ask_for(repository: Repository, ask: Ask) -> dict[Grant, list[Check]]:
    """Stores each answer, and returns the grants that got none."""
    left = {}
    for grant, checks in _undecided(current_policy(repository)).items():
        if (answer := ask(grant, checks)) is None:
            left[grant] = checks
        else:
            preferences.set_grant(repository.common_dir, grant, answer)
    return left
