"""The patterns in a repository's history."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from greengate.store import history
from greengate.store.history import Event
from greengate.text import plural, printable, some_of

_MOST_LINES, _POINTS_OF_A_TREND = 10, 6


def report(common_dir: Path) -> str:
    events = history.of(common_dir)
    if not events:
        return "There is no history yet. Each run of the gate adds to it."
    runs, tasks, notes = ([each for each in events if each.kind == kind] for kind in ("run", "task", "note"))
    sections = {
        "Agents' tasks": _tasks(tasks),
        "Checks that a change broke": _failures(runs),
        "Known failures": _trends(runs),
        "Could not run on this machine": _outages(runs),
        "Review findings": [
            f"{rule} in {plural(count, 'run')}" for rule, count in _tally(runs, "review").items()
        ],
        "Notes": filter(None, [_summed(notes, "change")]),
    }
    lines = [f"{plural(len(runs), 'run')} since {_day(events[0])}"]
    if runs:
        lines[0] += f": {_summed(runs, 'status')} ({_summed(runs, 'stage')})"
    for heading, entries in sections.items():
        if shown := list(entries):
            rest = [f"and {len(shown) - _MOST_LINES:,} more"] if len(shown) > _MOST_LINES else []
            lines += ["", heading, *(f"  {entry}" for entry in (*shown[:_MOST_LINES], *rest))]
    return printable("\n".join(lines))


def _tasks(tasks: Sequence[Event]) -> Iterator[str]:
    if not tasks:
        return
    rounds = sum(each.facts.get("rounds", 0) for each in tasks)
    yield f"{plural(len(tasks), 'task')}: {_summed(tasks, 'status')}; {plural(rounds, 'repair round')}"
    for kind, count in _tally(tasks, "first").items():
        names = sorted({name for each in tasks for name in each.facts.get("first", {}).get(kind, ())})
        yield f"{kind} failed first in {count:,} of {plural(len(tasks), 'task')} ({some_of(names)})"


def _failures(runs: Sequence[Event]) -> Iterator[str]:
    fixable = _tally(runs, "fixable")
    for name, count in _tally(runs, "failed").items():
        offer = f"; `greengate fix` had an auto-fix in {fixable[name]:,}" if name in fixable else ""
        yield f"{name} failed in {count:,} of {plural(len(runs), 'run')}{offer}"


def _trends(runs: Sequence[Event]) -> Iterator[str]:
    for name, met in _tally(runs, "met").items():
        points: list[tuple[int, str]] = []
        for run in runs:
            count = run.facts.get("known", {}).get(name)
            if count is not None and (not points or points[-1][0] != count):
                points.append((count, _day(run)))
        if len(points) > _POINTS_OF_A_TREND:
            points[1 : 1 - _POINTS_OF_A_TREND] = []
        trend = " → ".join(f"{count:,} ({day})" for count, day in points)
        uncounted = f"met in {plural(met, 'run')}; `greengate run --all` counts them"
        yield f"{name}: {trend or uncounted}"


def _outages(runs: Sequence[Event]) -> Iterator[str]:
    for name, count in _tally(runs, "environment").items():
        days = [_day(run) for run in runs if name in run.facts.get("environment", ())]
        yield f"{name} in {plural(count, 'run')} on {plural(len(set(days)), 'day')}, last on {days[-1]}"


def _tally(events: Sequence[Event], fact: str) -> dict[str, int]:
    """In how many events each label stands, the commonest first."""
    return dict(Counter(name for each in events for name in each.facts.get(fact, ())).most_common())


def _summed(events: Sequence[Event], fact: str) -> str:
    return ", ".join(
        f"{count:,} {word}" for word, count in Counter(e.facts[fact] for e in events).most_common()
    )


def _day(event: Event) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(event.at))
