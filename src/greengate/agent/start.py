"""A work tree as a task found it: the base, and the settings that apply to the task."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from greengate import globs
from greengate.agent import decisions
from greengate.config import layers
from greengate.config.settings import Settings
from greengate.errors import GreengateError
from greengate.gate import policy, umbrella
from greengate.gate.request import Policy, Request
from greengate.model import REVIEW_RULES, Grant, Profile, Stage
from greengate.repo import history, snapshot
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree
from greengate.values import frozen, replace


@frozen
class Start:
    root: str
    tree: str
    taken_ns: int
    head: str | None
    settings: Settings
    grants: Mapping[Grant, bool]
    common_dir: str

    @classmethod
    def of(cls, repository: Repository, *, as_checked_out: bool = False) -> Start:
        """The work tree as it is now, or as it was checked out."""
        taken, head = snapshot.take(repository), repository.head
        tree = taken.tree if not as_checked_out else head.tree if head else repository.empty_tree
        settings, grants = _decided(repository, tree)
        return cls(
            str(repository.root),
            tree,
            taken.taken_ns,
            head.commit if head else None,
            settings,
            grants,
            str(repository.common_dir),
        )

    def as_now_decided(self) -> Start:
        """With the private settings and grants read again, after the user has changed one."""
        settings, grants = _decided(Repository.open(Path(self.root)), self.tree)
        return replace(self, settings=settings, grants=grants)

    def policy(self, repository: Repository) -> Policy:
        return Policy(
            self.settings, policy.profile_of(repository.tree(self.tree), self.settings), self.grants
        )

    def request(self, repository: Repository, now: str, *, reviews: bool = True) -> Request:
        """The request to check the change from here to the tree `now`."""
        if not repository.versioned and umbrella.members(repository.root):  # One has come since the start.
            raise loose_in_umbrella(repository.root)
        began = self.policy(repository)
        if not reviews:
            began = replace(
                began, settings=replace(began.settings, review=dict.fromkeys(REVIEW_RULES, "off"))
            )
        moved = self.head and repository.head and repository.head.commit != self.head
        brought_in = moved and history.older_commit_brought_in(repository, str(self.head), self.taken_ns)
        return Request(
            directory=repository.root,
            stage=Stage.AGENT,
            base_tree=self.tree,
            began_ns=self.taken_ns,
            also_known=(brought_in,) if brought_in else (),
            policy=replace(began, profile=_grown(began.profile, repository.tree(now), self.settings)),
            use_cache=self.settings.agent.baseline_cache,
        )


def tree_now(root: str) -> tuple[Repository, str]:
    repository = Repository.open(Path(root))
    return repository, snapshot.take(repository).tree


def loose_in_umbrella(root: Path) -> GreengateError:
    return GreengateError(
        f"{root} contains repositories. Files outside them are not checked.",
        "If it is a project itself, run `git init` in it.",
    )


def is_only_documents(paths: list[str]) -> bool:
    return all(
        map(globs.named(("*.md", "*.markdown", "*.rst", "*.adoc", "LICENSE*", "COPYING", "AUTHORS")), paths)
    )


def _decided(repository: Repository, tree: str) -> tuple[Settings, dict[Grant, bool]]:
    decided = decisions.in_force(repository.common_dir)
    given = policy.layers_of(repository, repository.tree(tree), decisions.layers_in(decided))
    # A repository cannot consent to its own tests.
    own = policy.validated([layer for layer in given if layer.origin not in layers.PROJECT_FILES]).agent
    defaults = {Grant.TESTS: own.run_tests, Grant.BUILD: own.run_build}
    grants = {grant: word == "allow" for grant, word in defaults.items() if word != "ask"}
    return policy.validated(given), grants | decisions.grants_in(decided)


def _grown(began: Profile, now: Tree, settings: Settings) -> Profile:
    """The checks as the task found them, with those that it has added and less those whose folder it removed."""
    try:
        current = policy.profile_of(now, settings)
    except GreengateError:  # The settings name a check that the task has made undetectable.
        return began
    if current == began:
        return began
    kept = [check for check in began.checks if any(globs.is_under(path, check.dir) for path in now.paths)]
    ids = {check.id for check in kept}
    places = {(project.dir, project.ecosystem) for project in current.projects}
    return replace(
        current,
        projects=(
            *current.projects,
            *(each for each in began.projects if (each.dir, each.ecosystem) not in places),
        ),
        checks=(*kept, *(check for check in current.checks if check.id not in ids)),
    )
