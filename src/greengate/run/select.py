"""Which checks a change calls for, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from greengate import tools
from greengate.errors import GreengateError, nearest
from greengate.model import Check, Kind, Profile, Tier
from greengate.run.inputs import Inputs
from greengate.run.narrow import takes_files

#: Names that select a part of every run, beside the profile's checks.
BUILT_IN = ("syntax", "review")
_WEIGHT: Mapping[Tier, int] = {Tier.SYNTAX: 0, Tier.LINT: 1, Tier.FAST: 2, Tier.BUILD: 3, Tier.TEST: 4}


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


def started_by(
    checks: Iterable[Check], profile: Profile, touched: Sequence[str] | None, irregular: Collection[str] = ()
) -> list[Check]:
    """The checks that may read a touched path; with None, all of them. `irregular` holds links and submodules."""
    return [
        inputs.check
        for inputs in (Inputs(check, profile) for check in checks)
        if touched is None or any(inputs.is_started_by(path, holds_any=path in irregular) for path in touched)
    ]


def with_needs(checks: Sequence[Check], among: Iterable[Check]) -> list[Check]:
    """The checks, and those that must run before them."""
    by_id = {check.id: check for check in among}
    found = {check.id: check for check in checks}
    pending = list(checks)
    while pending:
        for name in pending.pop().after:
            if name in by_id and name not in found:
                found[name] = by_id[name]
                pending.append(by_id[name])
    return list(found.values())


def of_shard(checks: Sequence[Check], number: int, count: int) -> list[Check]:
    """One part of the plan. It depends on the ids alone, so every machine splits alike."""
    whole = [check for check in checks if not is_split(check)]
    heaviest_first = sorted(whole, key=lambda check: (-_WEIGHT[check.tier], check.id))
    # The first shard also has the syntax tier and the review, so it is dealt to last.
    own = [check for at, check in enumerate(heaviest_first) if count - at % count == number]
    return [*filter(is_split, checks), *own]


def is_split(check: Check) -> bool:
    """Whether each shard runs a part of its tests."""
    can_split = check.kind is Kind.TEST and check.tool is not None and tools.find(check.tool).splits
    return can_split and not takes_files(check)


def waves(checks: Sequence[Check], seconds: Callable[[str], float]) -> list[list[Check]]:
    """Groups that run one after another. Static checks share a group, longest first; the rest go alone."""
    by_id = {check.id: check for check in checks}
    done: set[str] = set()
    groups: list[list[Check]] = []

    def add(wanted: Sequence[Check]) -> None:
        for name in [name for check in wanted if check.id not in done for name in check.after]:
            if name in by_id:
                add([by_id[name]])
        if group := [check for check in wanted if check.id not in done]:
            groups.append(sorted(group, key=lambda check: (-seconds(check.id), -_WEIGHT[check.tier])))
            done.update(check.id for check in group)

    add([check for check in checks if check.tier in (Tier.FAST, Tier.LINT)])
    for tier in (Tier.TEST, Tier.BUILD):
        for check in checks:
            if check.tier is tier:
                add([check])
    return groups
