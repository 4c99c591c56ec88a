"""`fix_on_commit`: the fixers' work goes into the commit, and into the work tree where it merges cleanly.

Nothing is stashed or reset. Each file and the index are replaced whole, so a kill at any point loses nothing.
"""

from __future__ import annotations

from pathlib import Path

from greengate.gate.fixing import run_fixers
from greengate.gate.request import Policy, Request
from greengate.gate.trees import Trees
from greengate.repo import snapshot, staging
from greengate.repo.repository import Repository
from greengate.store import saving
from greengate.text import some_of


def apply(request: Request, trees: Trees, policy: Policy) -> list[str]:
    """Returns the notes for the report."""
    repository = trees.repository
    # What a merge brings in unchanged is not this commit's to fix.
    own = set.intersection(*(set(change.paths) for change in trees.changes))
    fixed = run_fixers(request, trees, policy, trees.tree, [path for path in trees.touched if path in own])
    if not fixed.files:
        return list(fixed.notes)
    staging.stage_contents(repository, trees.tree, {path: after for path, (_, after) in fixed.files.items()})
    left = [path for path, versions in fixed.files.items() if not _carry_over(repository, path, *versions)]
    snapshot.wait_until_writes_are_past()
    notes = [f"Fixed and staged {some_of(list(fixed.files), 10)}."]
    if left:
        notes.append(
            f"The fix overlaps your unstaged edits in {some_of(left, 10)}, so the work tree is as you left it."
        )
    return notes


def _carry_over(repository: Repository, path: str, before: bytes, after: bytes) -> bool:
    file = repository.root / path
    if (present := _content(file)) is None:
        return False
    merged = after if present in (before, after) else staging.merged(repository, present, before, after)
    if merged is None or _content(file) != present:
        return False
    saving.replace(file, merged)
    return True


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() and not file.is_symlink() else None
