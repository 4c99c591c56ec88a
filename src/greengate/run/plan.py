"""Which checks a change calls for, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from greengate import globs
from greengate.errors import GreengateError, nearest
from greengate.model import Check, Kind, Profile, Project, Tier
from greengate.run.ignored import IgnoredInput
from greengate.run.reach import Reach, is_doc

#: Names that select a part of every run, beside the profile's checks.
BUILT_IN = ("syntax", "review")


@dataclass(frozen=True)
class Step:
    check: Check
    reach: Reach
    #: Projects whose git-ignored build it reads, and whose sources the change touches.
    reads_builds_of: tuple[Project, ...] = ()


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
    built = [
        project
        for project in profile.projects
        if project.outputs
        and any(globs.is_under(path, project.dir) and not is_doc(path) for path in touched or ())
    ]
    steps = []
    for check in checks:
        reach = Reach(check, profile)
        if touched is None or any(reach.is_started_by(path, docs_count=docs_count) for path in touched):
            steps.append(
                Step(check, reach, tuple(each for each in built if _reads_build(check, each, profile)))
            )
    return steps


def _reads_build(check: Check, built: Project, profile: Profile) -> bool:
    if check.per_file or check.kind is Kind.FORMAT or check.ecosystem != built.ecosystem:
        return False
    covered = (
        each
        for each in profile.projects
        if each.ecosystem == built.ecosystem and globs.is_under(each.dir, check.dir)
    )
    return check.dir != built.dir and (
        built.dir in check.reads or any(built.dir in each.depends_on for each in covered)
    )


def build_of(project: Project, profile: Profile) -> Check | None:
    builds = (check for check in profile.checks if check.kind is Kind.BUILD and check.dir == project.dir)
    return next(builds, None)


def is_outdated(
    project: Project, root: Path, touched: Sequence[str], ignored: Sequence[IgnoredInput]
) -> bool:
    """Whether its build in the work tree is missing, or older than the change."""
    made = [
        each.stamp[1]
        for each in ignored
        if each.stamp and any(globs.is_under(each.path, folder) for folder in project.outputs)
    ]
    # A deletion shows in the time of the folder that held the file.
    changed = (
        next(place for name in globs.ancestors(path) if (place := root / name).exists()).stat().st_mtime_ns
        for path in touched
        if globs.is_under(path, project.dir) and not is_doc(path)
    )
    return not made or max(changed, default=0) > max(made)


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
