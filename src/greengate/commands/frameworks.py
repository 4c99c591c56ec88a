"""What pre-commit or prek wants checked. They say it only through variables and a list of files."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from greengate import globs, system
from greengate.commands import pushes
from greengate.gate.request import Request
from greengate.model import Mode
from greengate.repo import history
from greengate.repo.repository import Repository
from greengate.repo.snapshot import stamp
from greengate.store import cache
from greengate.values import frozen, replace

#: The next part of a split list comes at once. An older answer is another run's.
_NEXT_CALL_SECONDS = 30

#: Checks the requests, each under its name, and gives the exit code.
RunGate = Callable[[Mapping[str, Request]], int]


@frozen
class _Answer:
    """What the call before this one concluded, when its list was long enough to be one of several."""

    everything: bool
    exit_code: int
    first_name: str
    at: float


def answer(request: Request, names: Sequence[str], run_gate: RunGate) -> int:
    """Check once for the framework's run, however many calls it splits the files into."""
    repository = Repository.open(request.directory)
    is_long = sum(len(os.fsencode(name)) + 1 for name in names) > system.COMMAND_LINE_LIMIT
    requests = _for_refs(request) if _variable("TO_REF") or _variable("REMOTE_NAME") else None
    if requests is None:
        requests = {"": _for_files(request, repository, names, is_long)}
    everything = any(each.mode is Mode.ALL for each in requests.values())

    asked = (request.stage, request.tiers, request.only, request.skip, _variable("TO_REF"))
    key = cache.digest("framework", os.getppid(), os.getcwd(), stamp(repository.index), asked)
    earlier = cache.load("memos", key, _Answer)
    if not (
        earlier
        and time.time() - earlier.at < _NEXT_CALL_SECONDS
        and earlier.first_name not in names
        and (earlier.everything or not everything)
    ):
        earlier = _Answer(everything, run_gate(requests), names[0] if names else "", 0)
    if is_long:
        cache.save("memos", key, replace(earlier, at=time.time()))
    else:
        cache.forget("memos", key)
    return earlier.exit_code


def _variable(name: str) -> str | None:
    return os.environ.get(f"PRE_COMMIT_{name}") or None


def _for_refs(request: Request) -> dict[str, Request] | None:
    start, end = _variable("FROM_REF"), _variable("TO_REF")
    if remote := _variable("REMOTE_NAME"):
        # For a root commit, pre-commit names only the branch.
        pushed = end or _variable("LOCAL_BRANCH") or "HEAD"
        update = pushes.Update(_variable("REMOTE_BRANCH") or "", pushed, start)
        return pushes.requests_for(request, remote, [update])
    return {"": replace(request, base=start, head=end)} if start else None


def _for_files(request: Request, repository: Repository, names: Sequence[str], is_long: bool) -> Request:
    """Staged files mean the commit. Any others mean `--all-files` or `--files`, where every failure counts."""
    commit = replace(request, staged=True, also_known=history.incoming())
    if not names:
        return commit
    here = repository.relative(request.directory)  # prek runs a subfolder's hooks from there.
    paths = {globs.join(here, Path(name).as_posix()) for name in names}
    tracked = history.tracked(repository, here)
    is_all = is_long or all(path in paths or not os.path.lexists(repository.root / path) for path in tracked)
    # In a merge the framework lists what differs from either parent.
    are_staged = bool(history.merging(repository)) or paths <= history.staged(repository)
    if "GIT_INDEX_FILE" in os.environ:
        if are_staged or not is_all:
            return commit
    # For a commit's files it hides unstaged edits first.
    elif are_staged and (is_long or not is_all) and not history.has_unstaged_edits(repository):
        return commit
    return replace(request, mode=Mode.ALL, paths=() if is_all else tuple(map(Path, names)))
