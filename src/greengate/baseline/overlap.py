"""Running the base beside the candidate, where the last run shows that it will be needed."""

from __future__ import annotations

from collections.abc import Callable

from greengate.baseline import results
from greengate.baseline.lookup import BaselineLookup
from greengate.baseline.runner import CheckRunner
from greengate.process import Cancellation
from greengate.run.outcome import Outcome
from greengate.run.schedule import Background
from greengate.store import cache
from greengate.values import replace


def beside_the_base(runner: CheckRunner, files: list[str] | None, run: Callable[[], Outcome]) -> Outcome:
    """The candidate's outcome. If that is red, the base's is stored by then, for the usual lookup to find."""
    context = runner.context
    # Tests and builds are never cacheable by default. Two at once could meet at a port or a database.
    if not (context.may_overlap and context.use_cache and context.bases and runner.binding.tool):
        return run()
    if (
        runner.check.cache
        or runner.check.per_file
        or runner.prerequisites
        or not results.is_cacheable(runner)
    ):
        return run()
    key = cache.digest("red", str(context.repository.root), runner.check.id)
    was_red = bool(cache.load("memos", key, bool))
    outcome = _overlapped(runner, files, run) if was_red else run()
    if outcome.green == was_red:
        cache.save("memos", key, not outcome.green)
    return outcome


def _overlapped(runner: CheckRunner, files: list[str] | None, run: Callable[[], Outcome]) -> Outcome:
    context, own = runner.context, Cancellation()
    lookup = BaselineLookup(replace(runner, cancellation=own), context.bases[0], files, whole=True)
    base = Background(lookup.prepare)
    with context.cancellation.stopping(own.cancel):
        base.begin()
        try:
            outcome = run()
            if outcome.green or outcome.aborted:
                own.cancel()
        except BaseException:
            own.cancel()
            raise
        finally:
            base.wait()
    return outcome
