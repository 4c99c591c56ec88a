"""What the work tree holds and its snapshot does not: files that were left out, or written since."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from greengate import globs
from greengate.gate.request import Policy
from greengate.gate.trees import Trees
from greengate.repo.snapshot import UNTRACKED_SIZE_LIMIT, UNTRACKED_TOTAL_LIMIT
from greengate.run.inputs import Inputs
from greengate.run.syntax.files import language_of
from greengate.text import some_of

_TOO_LARGE = (
    f"Not checked, because untracked files may hold {UNTRACKED_SIZE_LIMIT >> 20} MiB each "
    f"and {UNTRACKED_TOTAL_LIMIT >> 20} MiB in all"
)


def read_among(written: Sequence[str], trees: Trees, ran_in_place: Sequence[Inputs]) -> list[str]:
    """Those of the written files that a check in the work tree may have read in the wrong version."""
    held = (path for path in written if path in trees.tree.paths)
    return [path for path in held if any(inputs.reads(path) for inputs in ran_in_place)]


def remarks(
    trees: Trees, policy: Policy, written: Sequence[str], rewritten: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The verdict's gaps, where a check would have read such a file, and its notes."""
    is_ignored = globs.gitignore(policy.settings.ignore)
    left_out = [path for path in trees.snapshot.left_out if trees.in_scope(path) and not is_ignored(path)]
    large = [path for path in left_out if not path.endswith("/")]
    every = [Inputs(check, policy.profile) for check in policy.profile.checks] if large else []
    sources = [
        path for path in large if language_of(path) or any(inputs.is_checked(path) for inputs in every)
    ]
    gaps, notes = [], []
    if rewritten:
        gaps.append(
            f"{some_of(rewritten)} changed while the checks ran, by a check or by an edit; nothing was undone. "
            "Run again. If a check rewrites files, give it its read-only command in greengate.toml."
        )
    if sources:
        gaps.append(f"{_TOO_LARGE}: {some_of(sources)}. `git add` it, or list it in .gitignore or `ignore`.")
    if unsearched := _unsearched(trees, policy, is_ignored):
        gaps.append(unsearched)
    if others := sorted(set(written) - set(rewritten)):
        notes.append(f"{some_of(others)} appeared or changed while the checks ran; nothing was undone.")
    if data := [path for path in large if path not in sources]:
        notes.append(f"{_TOO_LARGE}: {some_of(data)}.")
    if nested := [path for path in left_out if path.endswith("/")]:
        notes.append(f"Not checked, because they are repositories of their own: {some_of(nested)}.")
    return gaps, notes


def _unsearched(trees: Trees, policy: Policy, is_ignored: Callable[[str], bool]) -> str | None:
    large = [
        edit.new for edit in trees.change.edits if edit.is_large and edit.new and not is_ignored(edit.new)
    ]
    if not (large and "secret" in policy.settings.review_severities):
        return None
    from greengate.review.pieces import SEARCH_LIMIT, is_text_past_the_limit

    paths = [path for path in large if trees.in_scope(path) and is_text_past_the_limit(trees.tree, path)]
    return (
        f"Not searched for secrets, because a text file may hold {SEARCH_LIMIT >> 20} MiB: {some_of(paths)}. "
        "Track it with Git LFS, or list it in `ignore`."
        if paths
        else None
    )
