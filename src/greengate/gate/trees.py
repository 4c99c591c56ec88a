"""The trees that a request is about."""

from __future__ import annotations

import os
from functools import cached_property, partial

from greengate import globs
from greengate.errors import GreengateError
from greengate.gate.request import Request
from greengate.model import Change, Mode, Revision, Stage
from greengate.repo import history, snapshot
from greengate.repo.repository import Repository
from greengate.repo.snapshot import Snapshot
from greengate.repo.tree import Tree
from greengate.run.schedule import Background
from greengate.values import frozen, replace


@frozen
class Trees:
    repository: Repository
    snapshot: Snapshot
    candidate: Revision
    #: What the candidate changes. A merge has more than one, and a first commit none.
    parents: tuple[Revision, ...]
    #: The files and folders that the user named.
    scope: tuple[str, ...]
    #: The commit that HEAD is at for the candidate: itself if it is pushed, and otherwise the user's HEAD.
    head: str | None
    #: True for the index or a commit, which no edit in the work tree changes.
    is_fixed: bool

    @cached_property
    def tree(self) -> Tree:
        # Through the change, which relates it to the base: its digests then cost what the change does.
        assert isinstance(self.change.candidate, Tree)
        return self.change.candidate

    @cached_property
    def changes(self) -> list[Change]:
        """The change from each parent; with no parent, from nothing."""
        trees = [parent.tree for parent in self.parents] or [self.repository.empty_tree]
        return [self.repository.change(tree, self.candidate.tree) for tree in trees]

    @property
    def change(self) -> Change:
        return self.changes[0]

    @cached_property
    def untracked_by_change(self) -> list[str]:
        """The files that the change takes out of git and leaves on disk, unless they were made again since."""
        repository = self.repository
        deleted = (
            edit.path for edit in self.change.edits if not edit.new and edit.path not in self.tree.paths
        )
        left = {path: found for path in deleted if (found := snapshot.stamp(repository.root / path))}
        left = {path: found for path, found in left.items() if not self.tree.is_folder(path)}
        if not (left and self.head):
            return []
        committed = repository.tree(history.resolve(repository, self.head).tree)
        since_ns = (history.commit_time(repository, self.head) + 1) * 10**9
        return [path for path, found in left.items() if path in committed.paths or found[1] < since_ns]

    def in_scope(self, path: str) -> bool:
        return not self.scope or not self._named.isdisjoint(globs.ancestors(path))

    @cached_property
    def _named(self) -> frozenset[str]:
        return frozenset(self.scope)

    @cached_property
    def touched(self) -> list[str]:
        """The changed paths; or those that the user named, changed or not."""
        if not self.scope:
            return self.change.paths
        return list(dict.fromkeys(filter(self.in_scope, (*self.change.paths, *self.tree.paths))))


def trees_of(request: Request, repository: Repository) -> Trees:
    if not repository.versioned and (request.staged or request.base or request.head):
        raise GreengateError(
            f"{repository.root} is not in a git repository, so it has no index and no commits.",
            "Run `greengate run` without that option, or `git init` first.",
        )
    if request.staged + bool(request.base) + (request.mode is Mode.ALL) > 1 and request.stage is Stage.RUN:
        raise GreengateError("--staged, --base and --all exclude each other.", "Give one of them.")
    scope = tuple(repository.relative(request.directory / path) for path in request.paths)
    head = history.resolve(repository, request.head) if request.head else repository.head
    parents = _parents(request, repository, head)
    is_fixed = request.staged or bool(request.head)
    taken = snapshot.take(repository, staged=request.staged, untracked=not is_fixed)
    if request.head and head:
        candidate = head
    elif request.staged and taken.staged is None:
        raise GreengateError(
            "The index holds a conflict.", "Resolve it and `git add` the files, then run again."
        )
    else:
        tree = taken.staged if request.staged and taken.staged else taken.tree
        candidate = head if head and head.tree == tree else Revision(None, tree)
    trees = Trees(repository, taken, candidate, parents, scope, head.commit if head else None, is_fixed)
    seen = {folder for path in trees.touched for folder in globs.ancestors(path)} if scope else set()
    for named in scope:
        if named not in seen:
            why = (
                "git ignores it, or it is empty"
                if os.path.lexists(repository.root / named)
                else "there is no such file"
            )
            raise GreengateError(
                f"{named} cannot be checked: {why}.", "Name a file or folder that git can see."
            )
    return trees


def started_early(request: Request) -> Request:
    """Have git take the trees while the caller imports the engine, which takes about as long."""

    def take() -> Trees:
        trees = trees_of(request, Repository.open(request.directory))
        _ = trees.changes
        return trees

    taking = Background(take)
    taking.begin()
    return replace(request, trees=taking.result)


def mode_of(request: Request, trees: Trees) -> Mode:
    """CHANGE, ALL or RECORD."""
    if request.mode not in (Mode.CHANGE_OR_RECORD, Mode.CHANGE_OR_REFUSE):
        return request.mode
    if trees.change.edits or trees.scope:
        return Mode.CHANGE
    if request.mode is Mode.CHANGE_OR_REFUSE:
        raise GreengateError(
            "Nothing has changed since HEAD, so in CI `greengate run` could never fail.",
            "Use `greengate ci`, which finds the base; or give `--base REF` or `--all`.",
        )
    return Mode.RECORD if trees.parents else Mode.CHANGE


def _parents(request: Request, repository: Repository, head: Revision | None) -> tuple[Revision, ...]:
    resolve = partial(history.resolve, repository)
    others = list(map(resolve, request.also_known))
    if request.base_tree:
        return (Revision(None, request.base_tree), *others)
    if request.base and head:
        return (history.merge_base(repository, request.base, str(head.commit)), *others)
    if request.base:
        resolve(request.base)  # A wrong ref is refused, though a first commit has no base.
        return ()
    if request.head or head is None:
        return tuple(others)
    return (head, *map(resolve, history.merging(repository)), *others)
