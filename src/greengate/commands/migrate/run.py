"""Says what becomes of each old hook, and then makes the changes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from greengate.commands.files import changing, current_repository
from greengate.commands.install import git, grants
from greengate.commands.migrate.jobs import Fate, Outcome
from greengate.commands.migrate.plan import SETTINGS, plan_for
from greengate.model import Grant
from greengate.store import preferences
from greengate.text import some_of

_NOTHING = (
    "No hook of pre-commit, prek, husky, lint-staged or lefthook was found, so nothing was changed. "
    "`greengate install git` adds greengate's hooks."
)


def migrate(
    allow: Collection[Grant], say: Callable[[str], object], ask: grants.Ask, *, dry_run: bool
) -> None:
    repository = current_repository()
    plan = plan_for(repository)
    if not plan.outcomes and not plan.steps:
        say(_NOTHING)
        return
    for line in _table(plan.outcomes):
        say(line)
    say("\nA dry run, so nothing is changed. It would:" if dry_run else "\nChanges:")
    for step in plan.steps:
        if not dry_run:
            with changing(repository.root):
                step.apply()
        say(f"  {step.description}")
    if not dry_run:
        git.write_hooks(repository, lambda _line: None)
    say(f"  install greengate's hooks: {', '.join(git.HOOKS)}")
    for grant in sorted(allow):
        if not dry_run:
            preferences.set_grant(repository.common_dir, grant, True)
        say(f"  allow {grant} in this clone")

    advice = list(plan.advice)
    if not dry_run:
        for grant, checks in grants.ask_for(repository, ask).items():
            advice.insert(
                0, f"Skipped until you run `greengate allow {grant}`: {some_of([c.id for c in checks], 4)}."
            )
        advice.append(
            "Commit the edited files. Each colleague runs `greengate migrate` once, in their own clone."
        )
    back = ("`greengate uninstall git`", *plan.way_back, f"take what was added out of {SETTINGS}")
    for line in ("", *advice, f"To go back: {'; '.join(back)}."):
        say(line)


def _table(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for source in dict.fromkeys(each.source for each in outcomes):
        group = [each for each in outcomes if each.source == source]
        width = min(max(len(each.name) for each in group), 40)
        yield source
        yield from (f"  {each.fate:7}  {each.name:{width}}  {each.detail}".rstrip() for each in group)
    if outcomes:
        yield ", ".join(f"{sum(each.fate is fate for each in outcomes)} {fate}" for fate in Fate)
