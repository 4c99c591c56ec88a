"""Questions about commits, remotes and the index."""

from __future__ import annotations

import os
from collections.abc import Sequence

from greengate.errors import CannotJudgeError, GreengateError
from greengate.model import Revision
from greengate.repo.git import ANONYMOUS
from greengate.repo.repository import Repository
from greengate.values import frozen

_USUAL_DEFAULTS = ("HEAD", "main", "master")


def is_null(object_id: str) -> bool:
    """git and the CI systems write "no commit" as zeros."""
    return not object_id.strip("0")


def commit_of(repository: Repository, ref: str) -> str | None:
    """The commit that a ref, tag or id names. Unlike `find`, it needs none of the commit's files."""
    return repository.git.maybe("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")


def find(repository: Repository, ref: str) -> Revision | None:
    commit = commit_of(repository, ref)
    return Revision(commit, repository.git.line("rev-parse", f"{commit}^{{tree}}")) if commit else None


def resolve(repository: Repository, ref: str) -> Revision:
    if revision := find(repository, ref):
        return revision
    raise GreengateError(
        f"`{ref}` names no commit in this repository.",
        "Check its spelling, or fetch it: a shallow clone lacks older commits and other branches.",
    )


def merge_base(repository: Repository, ref: str, other: str) -> Revision:
    if common := common_ancestor(repository, str(resolve(repository, ref).commit), other):
        return resolve(repository, common)
    raise CannotJudgeError(
        f"`{ref}` has no commit in common with the change.",
        "If this clone is shallow, `git fetch --unshallow` brings the rest of its history.",
    )


def trailers(repository: Repository, key: str, base: str, head: str) -> list[str]:
    """The values of a trailer in the commits after `base`."""
    form = f"--format=%(trailers:key={key},valueonly,unfold)"
    lines = repository.git.line("rev-list", form, f"{base}..{head}", "--").split("\n")
    values = (line for line in lines if not line.startswith("commit "))
    return " ".join(values).replace(",", " ").split()


def messages(repository: Repository, head: str, known: Sequence[str]) -> list[tuple[str, bytes]]:
    """Each commit after the known ones with its message, the oldest first. Merges are left out."""
    listed = repository.git.line("rev-list", "--reverse", "--no-merges", head, "--not", *known, "--").split()
    stored = {
        commit: repository.git.run("cat-file", "commit", commit).partition(b"\n\n") for commit in listed
    }
    # A shallow clone takes its oldest commits for roots, merges too.
    return [(commit, text) for commit, (header, _, text) in stored.items() if header.count(b"\nparent ") < 2]


@frozen
class Commit:
    id: str
    #: Those that this clone has: in a shallow one, the oldest commits have none.
    parents: tuple[str, ...]
    message: str
    #: The files that differ from every parent's, each with its blob.
    written: dict[str, str]


def commits(repository: Repository, head: str, known: Sequence[str]) -> list[Commit]:
    """Each commit after the known ones, a parent before its children."""
    shape = (
        "-c",
        "--raw",
        "--root",
        "--no-abbrev",
        "--no-renames",
        "--no-relative",
        "--no-notes",
        "--no-color",
    )
    order = ("--reverse", "--topo-order", "--encoding=UTF-8", "--format=%x01%H %P%x00%B", "-z")
    fields = iter(repository.git.records("log", *shape, *order, head, "--not", *known, "--"))
    found: list[Commit] = []
    for field in fields:
        if field.startswith("\x01"):
            commit, *parents = field[1:].split()
            found.append(Commit(commit, tuple(parents), next(fields), {}))
        elif field.strip():  # The modes of the parents and of the commit, their blobs, and a status.
            words, path = field.strip().lstrip(":").split(), next(fields)
            if words[len(words) // 2 - 1].startswith("100"):
                found[-1].written[path] = words[-2]
    return found


def commit_for(repository: Repository, tree: str, parent: str | None) -> str:
    """A commit of this tree among our own objects, to which no ref leads."""
    parents = ("-p", parent) if parent else ()
    return repository.git.using(**ANONYMOUS).line(
        "commit-tree", "--no-gpg-sign", *parents, "-m", "base", tree
    )


def commit_time(repository: Repository, commit: str) -> int:
    return int(repository.git.line("rev-list", "-1", "--format=%at", commit, "--").rpartition("\n")[2])


def older_commit_brought_in(repository: Repository, since: str, before_ns: int) -> str | None:
    """The newest commit from before that time which HEAD has gained since that commit, by a pull or a switch."""
    before = f"--min-age={before_ns // 10**9 - 1}"
    return repository.git.maybe("rev-list", "-1", before, "HEAD", f"^{since}", "--") or None


def named_parents(repository: Repository, commit: str) -> list[str]:
    """A commit's parents, even where a shallow clone lacks them."""
    header = repository.git.line("cat-file", "commit", commit).partition("\n\n")[0]
    return [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]


def common_ancestor(repository: Repository, one: str, other: str) -> str | None:
    return repository.git.maybe("merge-base", one, other)


def has_merges(repository: Repository, base: str, head: str) -> bool:
    return bool(repository.git.line("rev-list", "-1", "--merges", f"{base}..{head}", "--"))


def published(repository: Repository, remote: str) -> list[str]:
    """The commits at this remote's branches and at the others' default ones; for a bare URL, at all."""
    listed = repository.git.line("for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes")
    tips = {name: commit for commit, name in (line.split() for line in listed.splitlines())}
    own = [name for name in tips if name.startswith(f"refs/remotes/{remote}/")]
    defaults = [name for name in tips if name.split("/", 3)[-1] in _USUAL_DEFAULTS]
    return [tips[name] for name in ([*own, *defaults] if own else tips)]


def fork_points(repository: Repository, commit: str, known: Sequence[str]) -> list[str] | None:
    """Where the commit's history leaves that of the known ones, newest first. None if it never does."""
    wanted = "\n".join([commit, *(f"^{each}" for each in known), ""]).encode()
    listed = repository.git.run("rev-list", "--boundary", "--stdin", stdin=wanted).decode().split()
    if not listed:
        return None
    points = [line[1:] for line in listed if line.startswith("-")]
    if len(points) > 1:
        newest = repository.git.line("merge-base", "--independent", *points).split()
        points = [point for point in points if point in newest]
    return points


def merging(repository: Repository) -> list[str]:
    """The commits that an unfinished merge brings in."""
    try:
        return (repository.git_dir / "MERGE_HEAD").read_text(encoding="ascii").split()
    except FileNotFoundError:
        return []


def incoming() -> tuple[str, ...]:
    """What `git merge` is bringing in. Its hook runs before MERGE_HEAD exists, with these variables."""
    return tuple(name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_"))


def tracked(repository: Repository, folder: str = ".") -> set[str]:
    return _listed(repository, "ls-files", "-z", "--", f":(literal){folder}")


def staged(repository: Repository) -> set[str]:
    return _listed(repository, "diff", "--cached", "--name-only", "--no-renames", "--no-ext-diff", "-z")


def has_unstaged_edits(repository: Repository) -> bool:
    records = _listed(
        repository, "status", "--porcelain", "-z", "--no-renames", "-uno", "--ignore-submodules=all"
    )
    return any(record[1] not in " A" for record in records)


def _listed(repository: Repository, *arguments: str) -> set[str]:
    return set(repository.git.using(GIT_INDEX_FILE=str(repository.index)).records(*arguments))
