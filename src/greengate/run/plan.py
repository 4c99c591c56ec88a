"""Which checks a change calls for, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from greengate.errors import GreengateError, nearest
from greengate.model import Check, Profile, Tier
from greengate.run.reach import Reach
from greengate.values import frozen

#: Names that select a part of every run, beside the profile's checks.
BUILT_IN = ("syntax", "review")


@frozen
class Step:
    check: Check
    reach: Reach
    #: A git-ignored build that it may read, which is missing and will not be made.
    lacks: str | None = None


def selects(names: Collection[str], check_id: str) -> bool:
    """A name selects the check of that id, its parts, and the same check in each package."""
    return any(
        check_id == name or check_id.startswith(f"{name}/") or check_id.endswith(f":{name}") for name in names
    )


def refuse_unknown(option: str, names: Iterable[str], profile: Profile) -> None:
    ids = [*(check.id for check in profile.checks), *BUILT_IN]
    for name in names:
        if not any(selects([name], check_id) for check_id in ids):
            raise GreengateError(f"{option}: there is no check `{name}`.", nearest(name, ids))


def steps_for(
    checks: Iterable[Check], profile: Profile, touched: Sequence[str] | None, *, docs_count: bool
) -> list[Step]:
    """The checks that read a touched path; with None, all of them."""
    steps = (Step(check, Reach(check, profile)) for check in checks)
    return [
        step
        for step in steps
        if touched is None or any(step.reach.is_started_by(path, docs_count=docs_count) for path in touched)
    ]


def with_needs(steps: Sequence[Step], profile: Profile) -> list[Step]:
    """The steps, and those for the checks that they need."""
    by_id = {check.id: check for check in profile.checks}
    found = {step.check.id: step for step in steps}
    pending = list(steps)
    while pending:
        for need in pending.pop().check.needs:
            if need in by_id and need not in found:
                found[need] = Step(by_id[need], Reach(by_id[need], profile))
                pending.append(found[need])
    return list(found.values())


def needing(step: Step, builds: Iterable[Check]) -> Step:
    needs = dict.fromkeys((*step.check.needs, *(build.id for build in builds)))
    return replace(step, check=replace(step.check, needs=tuple(needs)))


def of_shard(steps: Sequence[Step], number: int, count: int) -> list[Step]:
    """One part of the plan. It depends on the ids alone, so every machine splits alike."""
    heaviest_first = sorted(steps, key=lambda step: (-_WEIGHT[step.check.tier], step.check.id))
    # The first shard also has the syntax tier and the review, so it is dealt to last.
    return [step for at, step in enumerate(heaviest_first) if count - at % count == number]


_WEIGHT: Mapping[Tier, int] = {Tier.SYNTAX: 0, Tier.LINT: 1, Tier.FAST: 2, Tier.BUILD: 3, Tier.TEST: 4}


def waves(steps: Sequence[Step], seconds: Callable[[str], float]) -> list[list[Step]]:
    """Groups that run one after another. Static checks share a group, longest first; the rest go alone."""
    by_id = {step.check.id: step for step in steps}
    done: set[str] = set()
    groups: list[list[Step]] = []

    def add(wanted: Sequence[Step]) -> None:
        wanted = [step for step in wanted if step.check.id not in done]
        for step in wanted:
            for need in step.check.needs:
                if need in by_id:
                    add([by_id[need]])
        if group := [step for step in wanted if step.check.id not in done]:
            groups.append(
                sorted(group, key=lambda step: (-seconds(step.check.id), -_WEIGHT[step.check.tier]))
            )
            done.update(step.check.id for step in group)

    add([step for step in steps if step.check.tier in (Tier.FAST, Tier.LINT)])
    for tier in (Tier.TEST, Tier.BUILD):
        for step in steps:
            if step.check.tier is tier:
                add([step])
    return groups
