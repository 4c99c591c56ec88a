"""What a push would bring to a remote."""

from __future__ import annotations

from collections.abc import Iterable

from greengate.errors import GreengateError
from greengate.gate.request import Request
from greengate.repo import history
from greengate.repo.repository import Repository
from greengate.values import frozen, replace


@frozen
class Update:
    """One ref of a push."""

    name: str
    pushed: str
    #: What the remote has there now, if anything.
    replaced: str | None = None


def updates_in(listing: str) -> list[Update]:
    """Read what git gives a pre-push hook. A deletion brings nothing."""
    rows = [line.rsplit(" ", 3) for line in listing.splitlines() if line.strip()]
    if any(len(row) != 4 for row in rows):
        raise GreengateError(
            "The pre-push hook's input is not git's list of refs.",
            "Pass git's own input on, or call `greengate hook pre-push` with no arguments to check HEAD.",
        )
    return [
        Update(name, pushed, None if history.is_null(replaced) else replaced)
        for _, pushed, name, replaced in rows
        if not history.is_null(pushed)
    ]


def requests_for(request: Request, remote: str, updates: Iterable[Update]) -> dict[str, Request]:
    """A request for each pushed commit that the remote lacks, by the name of its ref."""
    repository = Repository.open(request.directory)
    published = history.published(repository, remote)
    requests: dict[str, Request] = {}
    for update in updates:
        # A tag may name a file, and notes are commits that hold no code.
        commit = (
            None if update.name.startswith("refs/notes/") else history.commit_of(repository, update.pushed)
        )
        if commit is None or any(each.head == commit for each in requests.values()):
            continue
        old = update.replaced and history.commit_of(repository, update.replaced)
        replaced = [old] if old else []
        forks = history.fork_points(repository, commit, [*replaced, *published])
        if forks is not None:
            # After a force push too, what the replaced commit had is known.
            bases = dict.fromkeys([*(each for each in replaced if each in forks), *forks, *replaced])
            requests[update.name] = replace(request, head=commit, also_known=tuple(bases))
    return requests
