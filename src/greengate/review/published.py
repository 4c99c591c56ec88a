"""Secrets outside the diff: in each commit of a range and its message, or anywhere in a tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from greengate import secrets
from greengate.errors import CannotJudgeError
from greengate.model import Change, Edit, Finding, Severity
from greengate.repo import history
from greengate.repo.diff import LINE_BY_LINE_LIMIT
from greengate.repo.history import Commit
from greengate.repo.repository import Repository
from greengate.repo.tree import Tree
from greengate.review import leaks
from greengate.review.diff import Diff
from greengate.review.languages import name_of
from greengate.review.rules import at_most, review
from greengate.values import replace

RULES = ("secret", "env-file")
_Severities = Mapping[str, Severity]


def in_tree(
    repository: Repository, tree: Tree, paths: Iterable[str], severities: _Severities
) -> Iterator[Finding]:
    """One file at a time, each as if it were new."""
    nothing = repository.tree(repository.empty_tree)
    for path in paths:
        if tree.is_file(path) and _holds_a_secret(tree, path):
            stored = tree.stored(path) if repository.conversion.is_filtered(tree, path) else None
            edit = Edit(None, path, stored=stored, is_large=tree.size(path) > LINE_BY_LINE_LIMIT)
            for each in review(Change(nothing, tree, (edit,)), {"secret": severities["secret"]}):
                yield replace(each, message=each.message.replace("was added", "is committed"))


def with_commits(
    findings: Sequence[Finding],
    repository: Repository,
    changes: Sequence[Change],
    commits: Sequence[Commit],
    severities: _Severities,
) -> list[Finding]:
    """The findings of the whole change, and what its commits added. Each secret names the first to hold it."""
    severities = {rule: severities[rule] for rule in RULES if rule in severities}
    first: dict[str, tuple[Commit, Finding]] = {}
    found: list[Finding] = []
    searched: set[str] = set()
    unread: list[str] = []
    for commit in commits:
        if "secret" in severities:
            found += _in_message(commit, severities["secret"])
        try:
            for key, each in _added_by(repository, commit, searched, severities).items():
                if not any(_had(change, each, key) for change in changes):
                    first.setdefault(key, (commit, each))
        except CannotJudgeError:
            unread.append(commit.id)
    keys = _keys(changes[0]) if first else {}
    for each in findings:
        source, _ = first.pop(_key(each, keys), (None, None))
        found.append(_naming(source, each) if source and each.severity is not Severity.NOTICE else each)
    for commit, each in first.values():
        if each.severity is not Severity.NOTICE:
            # Its line is the commit's, and the file may be gone.
            where = f"line {each.line} of that commit; a later one removes it, but the history keeps it"
            found.append(replace(_naming(commit, each, where), line=None, column=None, cell=None))
    if unread:
        message = (
            f"{len(unread)} of the commits, such as {unread[0][:10]}, could not be searched for secrets, because this "
            "clone lacks their files or parents. Run `git fetch --unshallow --refetch --no-filter`."
        )
        found.append(Finding("review", "secret", message, severity=Severity.WARNING))
    return found


def _holds_a_secret(tree: Tree, path: str) -> bool:
    return any(leaks.leaks_in(tree, path, guess=leaks.may_guess(path)))


def _added_by(
    repository: Repository, commit: Commit, searched: set[str], severities: _Severities
) -> dict[str, Finding]:
    """Most commits hold nothing, which a search of their new files shows without a diff."""
    if not commit.parents and history.named_parents(repository, commit.id):
        raise CannotJudgeError("The clone is shallow.", "Fetch more of it.")
    tree = repository.tree(commit.id)
    new = [path for path, blob in commit.written.items() if f"{blob} {path}" not in searched]
    searched.update(f"{blob} {path}" for path, blob in commit.written.items())
    if not any(leaks.is_env_file(name_of(path)) or _holds_a_secret(tree, path) for path in new):
        return {}
    added = []
    for parent in commit.parents or [repository.empty_tree]:
        change = repository.change(parent, commit.id)
        keys = _keys(change)
        added.append({_key(each, keys): each for each in review(change, severities)})
    return {key: each for key, each in added[0].items() if all(key in other for other in added)}


def _keys(change: Change) -> dict[tuple[str | None, int | None, int | None], str]:
    return {(leak.path, leak.line, leak.column): leak.value for leak in leaks.added_leaks(Diff(change))}


def _key(finding: Finding, values: Mapping[tuple[str | None, int | None, int | None], str]) -> str:
    """What is the same for one secret in every commit: its value, or else its file."""
    value = values.get((finding.path, finding.line, finding.column)) if finding.rule == "secret" else None
    return value or f"{finding.rule} {finding.path}"


def _had(change: Change, finding: Finding, key: str) -> bool:
    """A commit may bring back what the base had, as a revert does."""
    if not finding.path or finding.path not in change.base.paths:
        return False
    old = leaks.leaks_in(change.base, finding.path, guess=True)
    return finding.rule == "env-file" or any(leak.value == key for leak in old)


def _naming(commit: Commit, finding: Finding, where: str = "") -> Finding:
    what = (
        finding.message.partition(". ")[0] if finding.rule == "secret" else "This file usually holds secrets"
    )
    message = (
        f"{what}. It is in commit {commit.id[:10]}{f' ({where})' if where else ''}. Rotate it, and rewrite that "
        f"commit, since a later commit cannot take it back: {_rebase(commit)}, mark it `edit`, remove the secret, "
        "then `git commit -a --amend` and `git rebase --continue`."
    )
    return replace(finding, message=message)


def _in_message(commit: Commit, severity: Severity) -> Iterator[Finding]:
    for secret in secrets.find(commit.message):
        message = (
            f"The message of commit {commit.id[:10]} holds {'' if secret.is_certain else 'what looks like '}a secret: "
            f"{secret.vendor}. Rotate it, and rewrite that message: {_rebase(commit)}, and mark it `reword`."
        )
        own = Severity.ERROR if secret.is_certain else Severity.WARNING
        yield Finding("review", "secret", message, severity=at_most(own, severity))


def _rebase(commit: Commit) -> str:
    start = f"{commit.id[:10]}~" if commit.parents else "--root"
    return f"run `git rebase -i {'--rebase-merges ' * (len(commit.parents) > 1)}{start}`"
