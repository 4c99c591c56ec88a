"""The work tree and the index as git trees, made with a copy of the index and our own object folder."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from greengate.errors import GreengateError
from greengate.paths import ENVIRONMENT_MARKS, NEVER_SOURCE_FOLDERS
from greengate.repo.git import ANONYMOUS, Git, terminated
from greengate.repo.repository import Repository
from greengate.store import places
from greengate.values import field, frozen, mutable

#: An untracked file past this size is left out of the snapshot, and the report says so.
UNTRACKED_SIZE_LIMIT = 64 * 1024 * 1024
#: Past this much in all, so are the largest.
UNTRACKED_TOTAL_LIMIT = 512 * 1024 * 1024
UNTRACKED_COUNT_LIMIT = 200_000
_NEVER_SOURCE = rf"(?:^|/)(?:{'|'.join(NEVER_SOURCE_FOLDERS)})/"
# File times come from a coarser clock than ours.
_CLOCK_SLACK_NS = 20_000_000

Stamp = tuple[int, int, int] | None


def stamp(path: Path | str) -> Stamp:
    """What changes whenever a file is written."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


@frozen
class Snapshot:
    #: The work tree, with the untracked files that git does not ignore, unless they were `omitted`.
    tree: str
    #: The index; None while it holds a conflict, or if it was not asked for.
    staged: str | None
    #: Git-ignored files, and folders with a closing `/`.
    ignored: tuple[str, ...]
    #: Untracked files that are too large, and nested repositories with a closing `/`.
    left_out: tuple[str, ...]
    taken_ns: int
    #: The files that differed from the index, untracked ones included.
    loose: Mapping[str, Stamp]
    index: Stamp
    #: The untracked files, where they were not asked for.
    omitted: tuple[str, ...] = ()
    #: The submodules that hold edits which are not committed.
    edited_submodules: tuple[str, ...] = ()


@mutable
class _Status:
    staged: bool = False
    unmerged: bool = False
    modified: list[str] = field(default_factory=list)
    submodules: list[str] = field(default_factory=list)
    untracked: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)


def take(repository: Repository, *, staged: bool = False, untracked: bool = True) -> Snapshot:
    """`staged` asks for the index's tree too. Without `untracked`, those files are listed and not read."""
    taken_ns = time.time_ns() - _CLOCK_SLACK_NS
    index_stamp = stamp(repository.index)
    with _index_copy(repository) as git:
        _reveal_hidden_edits(repository, git)
        status = _status(git)
        _set_dependencies_apart(status)
        if untracked:
            _refuse_too_many(repository, status.untracked)
        loose = {path: stamp(repository.root / path) for path in (*status.modified, *status.untracked)}
        left_out = _past_limits({path: loose[path] for path in status.untracked}) if untracked else set()
        added = [path for path in loose if path not in left_out] if untracked else status.modified
        index_tree = None
        if not status.unmerged and (staged or not added):
            as_head = repository.head and not status.staged
            index_tree = repository.head.tree if repository.head and as_head else _write_tree(git)
        if index_tree and not added:
            tree = index_tree
        else:
            _add(repository, git, added, status.submodules, untracked=untracked)
            tree = _write_tree(git)
    repository.work_tree, repository.snapshot_ns = repository.tree(tree), taken_ns
    return Snapshot(
        tree,
        index_tree,
        tuple(status.ignored),
        tuple(sorted(left_out)),
        taken_ns,
        loose,
        index_stamp,
        () if untracked else tuple(status.untracked),
        tuple(status.submodules),
    )


def _past_limits(untracked: Mapping[str, Stamp]) -> set[str]:
    """The nested repositories, and the files that are too large."""
    left_out, room = set(), UNTRACKED_TOTAL_LIMIT
    for size, path in sorted(((found or (0,))[0], path) for path, found in untracked.items()):
        room -= size
        if path.endswith("/") or size > UNTRACKED_SIZE_LIMIT or room < 0:
            left_out.add(path)
    return left_out


def wait_until_writes_are_past() -> None:
    """Without this, the next snapshot takes what was just written for an edit that came after it."""
    time.sleep(2 * _CLOCK_SLACK_NS / 1e9)


def touched_since(repository: Repository, snapshot: Snapshot) -> list[str]:
    """The files written since the snapshot, even if they were then put back."""
    git = repository.git.using(GIT_INDEX_FILE=str(repository.index))
    # Unlike `status`, `diff-files` lists a file whose times alone differ from the index's.
    restamped, untracked = git.records_of_all(
        ("diff-files", "-z", "--name-only"), ("ls-files", "-z", "--others", "--exclude-standard")
    )
    touched = set()
    apart = tuple(entry for entry in snapshot.ignored if entry.endswith("/"))
    for path in {*restamped, *untracked, *snapshot.loose}:
        if path.endswith("/") or path.startswith(apart) or re.search(_NEVER_SOURCE, path):
            continue
        now = stamp(repository.root / path)
        if now != snapshot.loose[path] if path in snapshot.loose else not now or now[1] >= snapshot.taken_ns:
            touched.add(path)
    if stamp(repository.index) != snapshot.index:  # What was edited and then staged looks untouched above.
        again = take(Repository.open(repository.root), untracked=not snapshot.omitted)
        touched.update(repository.change(snapshot.tree, again.tree).paths)
    return sorted(touched)


@contextmanager
def _index_copy(repository: Repository) -> Iterator[Git]:
    copy = places.scratch_name(repository.own_objects.parent)
    try:
        try:
            with open(repository.index, "rb") as index:
                copy.write_bytes(index.read())
                status = os.fstat(index.fileno())
            # git rereads the files that are as new as the index, so the copy must be no newer.
            os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
        except FileNotFoundError:
            pass
        except OSError as error:
            raise places.unwritable(copy.parent, error) from None
        yield repository.git.using(GIT_INDEX_FILE=str(copy))
    finally:
        with suppress(OSError):
            copy.unlink()


def _reveal_hidden_edits(repository: Repository, git: Git) -> None:
    """Clear assume-unchanged and skip-worktree for the files that exist: the tools will read those."""
    flagged = re.findall(rb"\0[a-zS] ([^\0]*)", b"\0" + git.run("ls-files", "-z", "-v"))
    paths = set(map(os.fsdecode, flagged))
    present = {path for path in paths if os.path.lexists(repository.root / path)}
    repository.absent = paths - present
    if present:
        for option in ("--no-assume-unchanged", "--no-skip-worktree"):
            git.run("update-index", option, "-z", "--stdin", stdin=terminated(present))


def _status(git: Git) -> _Status:
    options = ("--untracked-files=all", "--ignored=matching", "--ignore-submodules=none", "--no-renames")
    status = _Status()
    for record in git.records("status", "--porcelain=v2", "-z", *options):
        if record[0] == "?":
            status.untracked.append(record[2:])
        elif record[0] == "!":
            status.ignored.append(record[2:])
        elif record[0] in "1u":
            _, _, submodule, *_, path = record.split(" ", 8 if record[0] == "1" else 10)
            status.unmerged |= record[0] == "u"
            status.staged |= record[2] != "."
            if record[3] != ".":
                status.modified.append(path)
            if submodule.startswith("S") and submodule[2:] != "..":
                status.submodules.append(path)
    return status


def _set_dependencies_apart(status: _Status) -> None:
    """Installed packages and bytecode are no part of a change, even where nobody told git so."""
    marks = tuple(f"/{name}" for name in ENVIRONMENT_MARKS)
    environments = tuple(path.rpartition("/")[0] + "/" for path in status.untracked if path.endswith(marks))
    folders: dict[str, None] = dict.fromkeys(environments)
    kept = []
    for path in status.untracked:
        if path.startswith(environments):
            continue
        if match := re.search(_NEVER_SOURCE, path):
            folders[path[: match.end()]] = None
        else:
            kept.append(path)
    status.untracked = kept
    status.ignored += folders


def _refuse_too_many(repository: Repository, untracked: list[str]) -> None:
    if len(untracked) > UNTRACKED_COUNT_LIMIT:
        raise GreengateError(
            f"{repository.root} holds {len(untracked):,} untracked files; the limit is {UNTRACKED_COUNT_LIMIT:,}.",
            "Run greengate in the project's own folder, and list what is not source in .gitignore.",
        )


def _add(
    repository: Repository, git: Git, paths: list[str], dirty_submodules: list[str], *, untracked: bool
) -> None:
    git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=terminated(paths))
    for path in dirty_submodules:
        if inner := repository.submodule(path):
            # Its edits become a commit of our own, so that they change the tree like any others.
            commit = inner.git.using(**ANONYMOUS).line(
                "commit-tree", "--no-gpg-sign", "-m", "-", take(inner, untracked=untracked).tree
            )
            git.run("update-index", "--cacheinfo", "160000", commit, path)


def _write_tree(git: Git) -> str:
    return git.line("write-tree", "--missing-ok")  # A partial clone lacks what its checkout leaves out.
